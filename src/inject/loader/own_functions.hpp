// The functions that the loader answers itself, or whose first argument does not lead to a driver.
#pragma once

#include "inject/loader/state.hpp"

namespace cldoctor::loader {

using ContextCallback = void (*)(const char*, const void*, std::size_t, void*);

// platforms.cpp
cl_int get_platform_ids(cl_uint room, cl_platform_id* out, cl_uint* count);
cl_int get_platform_info(cl_platform_id id, cl_platform_info name, std::size_t room, void* out, std::size_t* size);
cl_int get_device_ids(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id* out, cl_uint* count);
// The offered platform with this handle, or null. A null handle means the best one that has a device of the type.
const Platform* find_platform(cl_platform_id id, cl_device_type type = CL_DEVICE_TYPE_ALL);
// The devices of this type that the platform shows, best first.
cl_int shown_devices(const Platform& platform, cl_device_type type, List<cl_device_id>& shown);

// contexts.cpp
cl_context create_context(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          ContextCallback callback, void* data, cl_int* status);
cl_context create_context_from_type(const cl_context_properties* properties, cl_device_type type,
                                    ContextCallback callback, void* data, cl_int* status);
cl_int get_gl_context_info(const cl_context_properties* properties, cl_gl_context_info name, std::size_t room,
                           void* out, std::size_t* size);

// extensions.cpp
void* get_extension_function(const char* name);
void* get_platform_extension_function(cl_platform_id id, const char* name);
cl_int get_suggested_local_work_size(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const std::size_t* offset, const std::size_t* global, std::size_t* local);

// exports.cpp
cl_int wait_for_events(cl_uint count, const cl_event* events);
inline cl_int unload_compiler() { return CL_SUCCESS; }

// The function above that serves a slot; nullptr where the call just goes to the driver of its first argument.
template <std::size_t place>
inline constexpr auto kOwnFunction = nullptr;
#define CLDOCTOR_OWN(name, function) \
  template <>                        \
  inline constexpr CLDOCTOR_CL_POINTER(name) kOwnFunction<slot::name> = function
CLDOCTOR_OWN(clGetPlatformIDs, get_platform_ids);
CLDOCTOR_OWN(clGetPlatformInfo, get_platform_info);
CLDOCTOR_OWN(clGetDeviceIDs, get_device_ids);
CLDOCTOR_OWN(clCreateContext, create_context);
CLDOCTOR_OWN(clCreateContextFromType, create_context_from_type);
CLDOCTOR_OWN(clGetGLContextInfoKHR, get_gl_context_info);
CLDOCTOR_OWN(clGetExtensionFunctionAddress, get_extension_function);
CLDOCTOR_OWN(clGetExtensionFunctionAddressForPlatform, get_platform_extension_function);
CLDOCTOR_OWN(clGetKernelSuggestedLocalWorkSize, get_suggested_local_work_size);
CLDOCTOR_OWN(clWaitForEvents, wait_for_events);
CLDOCTOR_OWN(clUnloadCompiler, unload_compiler);
#undef CLDOCTOR_OWN

}  // namespace cldoctor::loader
