// Writes calls, platforms and devices into the record. All of it is off the path of a kernel launch that succeeds.
#pragma once

#include "inject/audit/loaders.hpp"
#include "inject/record.hpp"

namespace cldoctor::audit {

// The dispatch table that an OpenCL object points to.
inline std::uint64_t table_of(const void* object) { return object ? *static_cast<const std::uintptr_t*>(object) : 0; }

// One call, with the means to ask the loader about its objects.
struct Note {
  const Loader& loader;
  record::Process& process;
  record::Call call;

  // Each gives a place in the process's list, adding to it if need be, or record::kNone.
  std::int32_t platform_index(cl_platform_id platform) const;
  std::int32_t device_index(cl_device_id device) const;
  std::int32_t device_index(cl_command_queue queue) const;

  void first_call() const;
  void platforms_listed() const;
  void source_given(cl_uint count, const char* const* parts, const std::size_t* sizes) const;
  // Each fills in a part of `call`.
  void asked(cl_platform_id platform, cl_device_type type);
  void used(cl_device_id device);
  void used(cl_context context);
  void built(cl_program program, cl_uint count, const cl_device_id* devices);

  // `table` tells whose platform it was, where nothing else did.
  void write(std::uint64_t table);
};

cl_platform_id platform_named_in(const cl_context_properties* properties);

}  // namespace cldoctor::audit
