// Every property of platforms, devices and loaders that `info` shows: its name, its form, and who should have it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace cldoctor::opencl {

// How the bytes of an answer are read.
enum class Shape {
  text,
  truth,           // cl_bool
  number,          // cl_uint
  wide,            // cl_ulong or size_t
  hex,             // cl_uint
  version,         // cl_version
  named_versions,  // cl_name_version[]
  bits,            // cl_bitfield
  choice,          // cl_uint, one of a vocabulary
  choices,         // cl_uint[]
  wide_choices,    // cl_ulong[]
  partitions,      // intptr_t[]
  numbers,         // cl_int[]
  sizes,           // size_t[]
  size_pair,       // size_t[2]; the driver's answer depends on the room that it is given
  uuid,
  luid,
  pci_address,     // cl_device_pci_bus_info_khr
  amd_topology,    // cl_device_topology_amd
  queue_families,  // cl_queue_family_properties_intel[]
  interop_groups,  // cl_uint[], each group ending in 0
  peers,           // cl_device_id[]; the driver does not tell its size
  of_kernel,       // size_t, asked of a kernel that is built for the purpose
};

struct Constant {
  std::uint64_t value = 0;
  std::string_view name;  // empty: known, and not shown
};

struct Vocabulary {
  std::string_view stem;      // the start of the names that a reader can do without
  std::string_view json_key;  // of the list of names beside a bit field's number
  std::span<const Constant> constants;
};

struct Property {
  std::uint32_t code = 0;
  std::string_view name;
  Shape shape = Shape::text;
  // Terms between spaces must all hold, and | separates alternatives. A term is an OpenCL version that is reached
  // ("2.0", "!2.0", "platform2.0"), an extension, or the name of an earlier property that is not zero or of a bit in
  // one.
  std::string_view condition;
  std::string_view unit;
  const Vocabulary* vocabulary = nullptr;
};

// Each in the order in which clinfo prints them.
std::span<const Property> platform_properties();
std::span<const Property> device_properties();
std::span<const Property> loader_properties();

// Null where there is none of that name.
const Property* property_named(std::string_view name);

}  // namespace cldoctor::opencl
