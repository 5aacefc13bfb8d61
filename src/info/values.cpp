#include "info/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/hex.hpp"
#include "base/lists.hpp"
#include "info/labels.hpp"
#include "opencl/answers.hpp"
#include "opencl/constants.hpp"

namespace cldoctor::info {
namespace {

using opencl::as_list;
using opencl::as_number;
using opencl::as_text;
using opencl::Constant;
using opencl::Shape;
using opencl::Vocabulary;

// The layouts of cl_name_version and cl_queue_family_properties_intel.
struct NamedVersion {
  std::uint32_t version;
  char name[64];
};
struct QueueFamily {
  std::uint64_t properties;
  std::uint64_t capabilities;
  std::uint32_t count;
  char name[64];
};

template <class T>
auto writer_of(T value) {
  return [value = std::move(value)](JsonWriter out) { write_value(out, value); };
}

std::string hex_number(std::uint64_t number) { return number == 0 ? "0" : fmt::format("{:#x}", number); }

std::string dotted(std::uint64_t version) {
  return fmt::format("{}.{}.{}", version >> 22, (version >> 12) & 0x3ff, version & 0xfff);
}

std::string with_unit(std::uint64_t number, std::string_view unit) {
  if (unit.empty()) return std::to_string(number);
  if (unit != "bytes" || number <= 1024) return fmt::format("{} {}", number, unit);
  auto amount = static_cast<double>(number) / 1024;
  std::string_view prefixes = "KMGTPE";
  for (; amount >= 1024; amount /= 1024) prefixes.remove_prefix(1);
  return fmt::format("{} ({:.4g} {}iB)", number, amount, prefixes.front());
}

Value text_value(const std::string& text) { return {text, {text}, writer_of(text)}; }

Value version_value(std::uint64_t version, std::string_view number_key) {
  return {hex_number(version), {dotted(version)}, [=](JsonWriter out) {
            out.member(number_key).natural(version);
            out.member("version").text(dotted(version));
          }};
}

// An object with a member for each entry.
Value map_value(const std::vector<std::pair<std::string, Value>>& entries) {
  Strings raw;
  Strings human;
  for (const auto& [name, value] : entries) {
    raw.push_back(name + ":" + value.raw);
    human.push_back(name + " " + join(value.human, " "));
  }
  return {join(raw, " "), human, [entries](JsonWriter out) {
            out.object();
            for (const auto& [name, value] : entries) value.write(out.member(name));
          }};
}

Value named_versions_value(std::string_view bytes) {
  std::vector<std::pair<std::string, Value>> entries;
  for (const auto& entry : as_list<NamedVersion>(bytes)) {
    entries.emplace_back(as_text({entry.name, sizeof entry.name}), version_value(entry.version, "raw"));
  }
  return map_value(entries);
}

Value names_value(const Strings& names, const Vocabulary& vocabulary) {
  Strings labels;
  for (const std::string& name : names) labels.push_back(constant_label(name, vocabulary));
  return {join(names, " | "), {join(labels, ", ")}, writer_of(names)};
}

Value bits_value(std::uint64_t bits, const Vocabulary& vocabulary, std::string_view key) {
  Strings names;
  std::uint64_t unknown = bits;
  for (const Constant& constant : vocabulary.constants) {
    if ((bits & constant.value) != 0 && !constant.name.empty()) names.emplace_back(constant.name);
    unknown &= ~constant.value;
  }
  if (unknown != 0) names.push_back(hex_number(unknown));
  Value value = names_value(names, vocabulary);
  value.write = [=](JsonWriter out) {
    out.member("raw").natural(bits);
    write_value(out.member(key), names);
  };
  return value;
}

std::string name_of(std::uint64_t number, const Vocabulary& vocabulary) {
  const Constant* known = first(vocabulary.constants, [&](const Constant& row) { return row.value == number; });
  return known ? std::string(known->name) : hex_number(number);
}

Value choice_value(std::uint64_t number, const Vocabulary& vocabulary) {
  const std::string name = name_of(number, vocabulary);
  return {name, {constant_label(name, vocabulary)}, writer_of(name)};
}

template <class T>
Value choices_value(std::string_view bytes, const Vocabulary& vocabulary) {
  Strings names;
  for (const T number : as_list<T>(bytes)) names.push_back(name_of(number, vocabulary));
  return names_value(names, vocabulary);
}

template <class T>
Value numbers_value(std::string_view bytes, std::string_view unit) {
  const std::vector<T> numbers = as_list<T>(bytes);
  Strings plain;
  Strings human;
  for (const T number : numbers) {
    plain.push_back(std::to_string(number));
    human.push_back(unit.empty() ? plain.back() : fmt::format("{} {}", number, unit));
  }
  return {join(plain, " "), {join(human, ", ")}, writer_of(numbers)};
}

Value dashed_value(std::string hex, std::initializer_list<std::size_t> dashes) {
  for (const std::size_t at : dashes) hex.insert(std::min(at, hex.size()), "-");
  return text_value(hex);
}

Value pci_value(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  return text_value(fmt::format("PCI-E, {:04x}:{:02x}:{:02x}.{}", domain, bus, device, function));
}

Value pci_address_value(std::string_view bytes) {
  auto parts = as_list<std::uint32_t>(bytes);
  parts.resize(4);
  return pci_value(parts[0], parts[1], parts[2], parts[3]);
}

// A type, and for PCI Express (1) the bus, device and function in the last three of 24 bytes.
Value amd_topology_value(std::string_view bytes) {
  auto parts = as_list<std::uint8_t>(bytes);
  parts.resize(24);
  const std::uint64_t type = as_number(bytes.substr(0, 4));
  if (type == 1) return pci_value(0, parts[21], parts[22], parts[23]);
  return text_value(type == 0 ? "" : fmt::format("<unknown ({})>", type));
}

Value queue_families_value(std::string_view bytes) {
  std::vector<std::pair<std::string, Value>> entries;
  for (const auto& family : as_list<QueueFamily>(bytes)) {
    const Value properties = bits_value(family.properties, opencl::kQueueProperties, "properties");
    const Value capabilities = bits_value(family.capabilities, opencl::kQueueCapabilities, "capabilities");
    entries.emplace_back(as_text({family.name, sizeof family.name}),
                         Value{fmt::format("{}:{}:{}", family.count, properties.raw, capabilities.raw),
                               {fmt::format("({})", family.count), properties.human[0], capabilities.human[0]},
                               [=](JsonWriter out) {
                                 out.member("count").natural(family.count);
                                 properties.write(out.member("proprerties"));  // clinfo's spelling
                                 capabilities.write(out.member("capabilities"));
                               }});
  }
  return map_value(entries);
}

Value interop_groups_value(std::string_view bytes, const Vocabulary& vocabulary) {
  Strings groups;
  Strings group;
  for (const std::uint32_t number : as_list<std::uint32_t>(bytes)) {
    if (number != 0) {
      group.push_back(name_of(number, vocabulary));
    } else {
      groups.push_back(join(std::exchange(group, {}), " "));
    }
  }
  if (!group.empty()) groups.push_back(join(group, " "));
  return text_value(join(groups, " | "));
}

Value peers_value(std::string_view bytes) {
  Strings handles;
  for (const std::uintptr_t handle : as_list<std::uintptr_t>(bytes)) handles.push_back(hex_number(handle));
  return {"[ " + join(handles, " | ") + " ]", {join(handles, ", ")}, writer_of(handles)};
}

}  // namespace

Value value_of(const probe::Answer& answer) {
  if (!answer.problem.empty()) return text_value("<" + answer.problem + ">");
  const std::string bytes = from_hex(answer.hex);
  const opencl::Property* property = opencl::property_named(answer.name);
  if (!property) return text_value(bytes);
  const std::uint64_t number = as_number(bytes);
  const Vocabulary* vocabulary = property->vocabulary;
  switch (property->shape) {
    case Shape::text:
      return text_value(as_text(bytes));
    case Shape::truth:
      return {number ? "CL_TRUE" : "CL_FALSE", {number ? "Yes" : "No"}, writer_of(number != 0)};
    case Shape::number:
    case Shape::wide:
    case Shape::of_kernel:
      return {std::to_string(number), {with_unit(number, property->unit)}, writer_of(number)};
    case Shape::hex:
      return {hex_number(number), {hex_number(number)}, writer_of(number)};
    // For a device, clinfo's key has spaces around it, and scripts rely on that.
    case Shape::version:
      return version_value(number, answer.name.starts_with("CL_DEVICE") ? " raw " : "raw");
    case Shape::named_versions:
      return named_versions_value(bytes);
    case Shape::bits:
      return bits_value(number, *vocabulary, vocabulary->json_key);
    case Shape::choice:
      return choice_value(number, *vocabulary);
    case Shape::choices:
      return choices_value<std::uint32_t>(bytes, *vocabulary);
    case Shape::wide_choices:
      return choices_value<std::uint64_t>(bytes, *vocabulary);
    case Shape::partitions:
      return choices_value<std::uintptr_t>(bytes, *vocabulary);
    case Shape::numbers:
      return numbers_value<std::int32_t>(bytes, property->unit);
    case Shape::sizes:
    case Shape::size_pair:
      return numbers_value<std::size_t>(bytes, property->unit);
    case Shape::uuid:
      return dashed_value(answer.hex, {8, 13, 18, 23});
    case Shape::luid:
      return dashed_value(answer.hex, {4});
    case Shape::pci_address:
      return pci_address_value(bytes);
    case Shape::amd_topology:
      return amd_topology_value(bytes);
    case Shape::queue_families:
      return queue_families_value(bytes);
    case Shape::interop_groups:
      return interop_groups_value(bytes, *vocabulary);
    case Shape::peers:
      return peers_value(bytes);
  }
  return text_value(answer.hex);
}

std::string text_of(const probe::Answers& answers, std::string_view name) {
  const probe::Answer* answer = first(answers, [&](const probe::Answer& each) { return each.name == name; });
  return answer ? value_of(*answer).raw : "";
}

}  // namespace cldoctor::info
