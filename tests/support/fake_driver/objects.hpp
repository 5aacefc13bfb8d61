// The driver's OpenCL objects. They are never freed.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>

#include <cstring>
#include <string>
#include <vector>

#include "settings.hpp"

namespace fake {

cl_icd_dispatch* dispatch_table();
extern void* dispatch_data;  // what a cl_khr_icd 2.0 loader asked us to put in every object

struct Object {
  cl_icd_dispatch* table = dispatch_table();
  void* loader_data = dispatch_data;
};

// Writes the answer to a clGet...Info call.
struct Answer {
  std::size_t room;
  void* out;
  std::size_t* size_out;

  cl_int bytes(const void* data, std::size_t size) const {
    if (out && room < size) return CL_INVALID_VALUE;
    if (out && size) std::memcpy(out, data, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
  }
  cl_int text(const std::string& text) const { return bytes(text.c_str(), text.size() + 1); }
  template <class T>
  cl_int value(T value) const {
    return bytes(&value, sizeof value);  // NOLINT(bugprone-sizeof-expression): handles are pointers
  }
  template <class T>
  cl_int list(const std::vector<T>& items) const {
    return bytes(items.data(), items.size() * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  }
};

// Ends a clCreate... call.
template <class T>
T* created(T* object, cl_int error, cl_int* status) {
  if (status) *status = error;
  return error == CL_SUCCESS ? object : nullptr;
}

cl_platform_id the_platform();
std::vector<cl_device_id> devices_of_type(cl_device_type type);
cl_int CL_API_CALL platform_ids(cl_uint room, cl_platform_id* out, cl_uint* count);
void add_listing_calls(cl_icd_dispatch& table);
void add_computing_calls(cl_icd_dispatch& table);
void add_kernel_calls(cl_icd_dispatch& table);

}  // namespace fake

struct _cl_platform_id : fake::Object {};
struct _cl_device_id : fake::Object {
  const fake::Settings* settings = nullptr;
};
struct _cl_context : fake::Object {
  std::vector<cl_device_id> devices;
};
struct _cl_command_queue : fake::Object {
  cl_context context = nullptr;
  cl_device_id device = nullptr;
};
struct _cl_mem : fake::Object {
  std::vector<char> bytes;
};
struct _cl_event : fake::Object {};
