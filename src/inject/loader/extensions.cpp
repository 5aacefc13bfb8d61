// Functions that are found by name, cl_loader_info among them.
#include <cstring>

#include "inject/loader/exports.hpp"
#include "inject/loader/mending.hpp"
#include "inject/loader/own_functions.hpp"
#include "inject/loader/registered.hpp"
#include "inject/loader/signature.hpp"

namespace cldoctor::loader {
namespace {

cl_int get_loader_info(cl_uint name, std::size_t room, void* out, std::size_t* size) {
  // Queries 1 to 4: the OpenCL version, and the loader's version, name and vendor.
  constexpr const char* kAnswers[] = {"OpenCL 3.1", CLDOCTOR_VERSION, "cldoctor OpenCL loader", "cldoctor"};
  if (name < 1 || name > 4) return CL_INVALID_VALUE;
  return answer(kAnswers[name - 1], std::strlen(kAnswers[name - 1]) + 1, room, out, size);
}

// Our export of an extension's function, which serves every platform and keeps to the plan and the layers.
void* exported_extension(const char* name) {
  if (!ends_with(name, "KHR") && !ends_with(name, "EXT") && !std::strstr(name, "GL")) return nullptr;
  for (const opencl::Function& function : opencl::kFunctions) {
    if (std::strcmp(function.name, name) == 0) return own_export(function.slot);
  }
  return nullptr;
}

void* loader_extension(const char* name) {
  return std::strcmp(name, "clGetICDLoaderInfoOCLICD") == 0 ? reinterpret_cast<void*>(get_loader_info) : nullptr;
}

void* driver_extension(const Platform& platform, const char* name) {
  if (const auto find = CLDOCTOR_IN(*platform.table, clGetExtensionFunctionAddressForPlatform)) {
    return find(platform.id, name);
  }
  const auto find = CLDOCTOR_IN(*platform.table, clGetExtensionFunctionAddress);
  return find ? find(name) : nullptr;
}

template <class Query, class Handle, class Owner>
bool find_owner(std::size_t place, Handle handle, cl_uint name, Owner& owner) {
  const auto query = reinterpret_cast<Query>(driver_function(handle, place));
  return query && query(handle, name, sizeof(void*), &owner, nullptr) == CL_SUCCESS && owner;
}

const Platform* platform_of(cl_command_queue queue) {
  cl_device_id device = nullptr;
  cl_platform_id platform = nullptr;
  const bool found =
      find_owner<CLDOCTOR_CL_POINTER(clGetCommandQueueInfo)>(slot::clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE,
                                                             device) &&
      find_owner<CLDOCTOR_CL_POINTER(clGetDeviceInfo)>(slot::clGetDeviceInfo, device, CL_DEVICE_PLATFORM, platform);
  return found ? find_platform(platform) : nullptr;
}

}  // namespace

void* get_extension_function(const char* name) {
  if (!name) return nullptr;
  if (void* ours = loader_extension(name)) return ours;
  if (void* ours = exported_extension(name)) return ours;
  for (const Platform* platform : state().offered) {
    if (!*platform->suffix || !ends_with(name, platform->suffix)) continue;
    const auto find = CLDOCTOR_IN(*platform->table, clGetExtensionFunctionAddress);
    if (void* theirs = find ? find(name) : driver_extension(*platform, name)) return theirs;
  }
  return nullptr;
}

void* get_platform_extension_function(cl_platform_id id, const char* name) {
  if (!name) return nullptr;
  if (void* ours = loader_extension(name)) return ours;
  if (void* ours = exported_extension(name)) return ours;
  const Platform* platform = find_platform(id);
  return platform ? driver_extension(*platform, name) : nullptr;
}

// Its slot lies past the end of the tables of drivers before 3.1, so it goes by the platform's version.
cl_int get_suggested_local_work_size(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const std::size_t* offset, const std::size_t* global, std::size_t* local) {
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  const Platform* platform = platform_of(queue);
  if (!platform) return CL_INVALID_OPERATION;
  void* suggest = platform->table->slots[slot::clGetKernelSuggestedLocalWorkSize];
  if (!suggest) suggest = driver_extension(*platform, "clGetKernelSuggestedLocalWorkSizeKHR");
  if (!suggest) return CL_INVALID_OPERATION;
  return reinterpret_cast<CLDOCTOR_CL_POINTER(clGetKernelSuggestedLocalWorkSize)>(suggest)(queue, kernel, dimensions,
                                                                                           offset, global, local);
}

}  // namespace cldoctor::loader
