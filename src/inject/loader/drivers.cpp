#include "inject/loader/drivers.hpp"

#include <dlfcn.h>

#include <climits>
#include <cstdio>

#include "inject/loader/exports.hpp"
#include "inject/loader/mending.hpp"
#include "inject/plan_format.hpp"

namespace cldoctor::loader {
namespace {

constexpr cl_uint kMostHandles = 4096;

using FindFunction = void* (*)(cl_platform_id, const char*);
using SetDispatchData = cl_int (*)(cl_platform_id, void*);

// The specification offers these through clGetExtensionFunctionAddress; some drivers only export them.
template <class Function>
Function icd_function(void* library, const char* name) {
  void* find = dlsym(library, "clGetExtensionFunctionAddress");
  void* found = nullptr;
  if (find && find != own_export(slot::clGetExtensionFunctionAddress)) {
    found = reinterpret_cast<void* (*)(const char*)>(find)(name);
  }
  return reinterpret_cast<Function>(found ? found : dlsym(library, name));
}

const Table* icd2_table(void* library, cl_platform_id platform) {
  const auto find = icd_function<FindFunction>(library, "clIcdGetFunctionAddressForPlatformKHR");
  const auto attach = icd_function<SetDispatchData>(library, "clIcdSetPlatformDispatchDataKHR");
  if (!find || !attach || !is_tag(reinterpret_cast<Object*>(platform)->table->slots[slot::clUnloadCompiler])) {
    return nullptr;
  }
  Table* table = kept(Table{});
  for (const opencl::Function& function : opencl::kFunctions)
    table->slots[function.slot] = find(platform, function.name);
  if (attach(platform, table) == CL_SUCCESS) return table;
  std::free(table);
  return nullptr;
}

void add_platform(void* library, cl_platform_id id) {
  if (!id || !reinterpret_cast<Object*>(id)->table) return;
  for (const Platform* known : state().loaded) {
    if (known->id == id) return;
  }
  const bool tagged = is_tag(reinterpret_cast<Object*>(id)->table->slots[slot::clGetPlatformIDs]);
  const Table* table = tagged ? icd2_table(library, id) : mended_table(library, id);
  if (!table) return;
  Platform* platform = kept(Platform{.id = id, .library = library, .table = table, .suffix = "", .whole = true});
  List<char> suffix;
  read_text(CLDOCTOR_IN(*table, clGetPlatformInfo), id, CL_PLATFORM_ICD_SUFFIX_KHR, suffix);
  std::snprintf(platform->suffix, sizeof platform->suffix, "%s", suffix.begin());
  state().loaded.add(platform);
}

void* open_library(const char* path) {
  char verbatim[PATH_MAX];
  if (path[0] == '/' && inject::is_loader_name(inject::base_name(path))) {
    std::snprintf(verbatim, sizeof verbatim, "%s%s", inject::kVerbatimPrefix, path);
    path = verbatim;
  }
  return dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

}  // namespace

void* load_driver(const char* path) {
  void* library = open_library(path);
  if (!library) return nullptr;
  const auto list = icd_function<CLDOCTOR_CL_POINTER(clGetPlatformIDs)>(library, "clIcdGetPlatformIDsKHR");
  cl_uint count = 0;
  if (!list || list(0, nullptr, &count) != CL_SUCCESS || count == 0 || count > kMostHandles) return library;
  List<cl_platform_id> platforms;
  platforms.resize(count);
  if (list(count, platforms.begin(), nullptr) != CL_SUCCESS) return library;
  for (cl_platform_id platform : platforms) add_platform(library, platform);
  return library;
}

cl_int list_devices(const Platform& platform, cl_device_type type, List<cl_device_id>& devices) {
  devices.resize(0);
  const auto list = CLDOCTOR_IN(*platform.table, clGetDeviceIDs);
  if (!list) return CL_INVALID_OPERATION;
  cl_uint count = 0;
  cl_int status = list(platform.id, type, 0, nullptr, &count);
  if (status != CL_SUCCESS) return status;
  if (count == 0 || count > kMostHandles) return CL_DEVICE_NOT_FOUND;
  devices.resize(count);
  status = list(platform.id, type, count, devices.begin(), nullptr);
  if (status != CL_SUCCESS) devices.resize(0);
  return status;
}

}  // namespace cldoctor::loader
