// How a loader finds the driver's functions: cl_khr_icd, in its classic form and in version 2.0.
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "objects.hpp"

#ifdef _WIN32
#define EXPORTED extern "C" __declspec(dllexport)
#else
#define EXPORTED extern "C" __attribute__((visibility("default")))
#endif

namespace fake {

void* dispatch_data = nullptr;

namespace {

struct Slot {
  std::string_view name;
  std::size_t offset;
};

#define SLOT(name) \
  Slot { #name, offsetof(cl_icd_dispatch, name) }
// clang-format off
constexpr Slot kSlots[] = {
    SLOT(clGetPlatformInfo), SLOT(clGetDeviceIDs), SLOT(clGetDeviceInfo), SLOT(clCreateContext),
    SLOT(clCreateContextFromType), SLOT(clGetContextInfo), SLOT(clCreateCommandQueue),
    SLOT(clCreateCommandQueueWithProperties), SLOT(clGetCommandQueueInfo), SLOT(clCreateBuffer),
    SLOT(clGetMemObjectInfo), SLOT(clEnqueueReadBuffer), SLOT(clEnqueueWriteBuffer), SLOT(clGetEventInfo),
    SLOT(clWaitForEvents), SLOT(clFlush), SLOT(clFinish), SLOT(clRetainCommandQueue), SLOT(clReleaseCommandQueue),
    SLOT(clRetainDevice), SLOT(clReleaseDevice), SLOT(clRetainContext), SLOT(clReleaseContext),
    SLOT(clRetainMemObject), SLOT(clReleaseMemObject), SLOT(clRetainProgram), SLOT(clReleaseProgram),
    SLOT(clRetainKernel), SLOT(clReleaseKernel), SLOT(clRetainEvent), SLOT(clReleaseEvent),
    SLOT(clUnloadPlatformCompiler), SLOT(clCreateProgramWithSource), SLOT(clBuildProgram), SLOT(clGetProgramBuildInfo),
    SLOT(clGetProgramInfo), SLOT(clCreateKernel), SLOT(clGetKernelInfo), SLOT(clGetKernelWorkGroupInfo),
    SLOT(clSetKernelArg), SLOT(clEnqueueNDRangeKernel), SLOT(clGetExtensionFunctionAddressForPlatform)};
// clang-format on

constexpr auto kIcd2Tag = static_cast<std::uintptr_t>(sizeof(void*) == 8 ? 0x4F50454E434C3331 : 0x434C3331);

void*& slot_in(cl_icd_dispatch& table, std::size_t offset) {
  return reinterpret_cast<void**>(&table)[offset / sizeof(void*)];
}

void* extension_function(std::string_view name);

cl_icd_dispatch& real_functions() {
  static cl_icd_dispatch functions = [] {
    cl_icd_dispatch table{};
    add_listing_calls(table);
    add_computing_calls(table);
    add_kernel_calls(table);
    table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char* name) {
      return extension_function(name);
    };
    for (const Slot& slot : kSlots) {
      if (driver_settings().is("null_slot", std::string(slot.name))) slot_in(table, slot.offset) = nullptr;
    }
    return table;
  }();
  return functions;
}

void* CL_API_CALL function_for_platform(cl_platform_id, const char* name) {
  for (const Slot& slot : kSlots) {
    if (slot.name == name) return slot_in(real_functions(), slot.offset);
  }
  return nullptr;
}

cl_int CL_API_CALL set_dispatch_data(cl_platform_id platform, void* data) {
  dispatch_data = platform->loader_data = data;
  for (cl_device_id device : devices_of_type(CL_DEVICE_TYPE_ALL)) device->loader_data = data;
  return CL_SUCCESS;
}

void* extension_function(std::string_view name) {
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(&platform_ids);
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(real_functions().clGetPlatformInfo);
  if (!driver_settings().has("icd2")) return nullptr;
  if (name == "clIcdGetFunctionAddressForPlatformKHR") return reinterpret_cast<void*>(&function_for_platform);
  return name == "clIcdSetPlatformDispatchDataKHR" ? reinterpret_cast<void*>(&set_dispatch_data) : nullptr;
}

}  // namespace

cl_icd_dispatch* dispatch_table() {
  static cl_icd_dispatch shown = [] {
    cl_icd_dispatch table = driver_settings().is("icd2", "only") ? cl_icd_dispatch{} : real_functions();
    if (driver_settings().has("icd2")) {
      slot_in(table, offsetof(cl_icd_dispatch, clGetPlatformIDs)) = reinterpret_cast<void*>(kIcd2Tag);
      slot_in(table, offsetof(cl_icd_dispatch, clUnloadCompiler)) = reinterpret_cast<void*>(kIcd2Tag);
    }
    return table;
  }();
  return &shown;
}

}  // namespace fake

EXPORTED void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) { return fake::extension_function(name); }

EXPORTED cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void* out,
                                              size_t* size) {
  return fake::real_functions().clGetPlatformInfo(platform, name, room, out, size);
}
