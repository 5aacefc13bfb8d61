#include "probe/defaults.hpp"

#include <algorithm>
#include <utility>

#include "opencl/errors.hpp"

namespace cldoctor::probe {
namespace {

std::string names_of_devices(const Api& api, const std::vector<cl_device_id>& devices) {
  Strings names;
  for (cl_device_id device : devices) {
    names.push_back(query_text([&](auto... rest) { return api.clGetDeviceInfo(device, CL_DEVICE_NAME, rest...); }));
  }
  return join(names, ", ");
}

std::string default_platform_name(const Api& api) {
  const auto query = [&](auto... rest) { return api.clGetPlatformInfo(nullptr, CL_PLATFORM_NAME, rest...); };
  std::size_t size = 0;
  const cl_int error = query(0, nullptr, &size);
  return error == CL_SUCCESS ? query_text(query) : opencl::error_name(error);
}

std::string default_devices(const Api& api) {
  const DeviceList list = devices_of({nullptr, api});
  if (list.error != CL_SUCCESS) return opencl::error_name(list.error);
  return list.devices.empty() ? opencl::error_name(CL_DEVICE_NOT_FOUND) : names_of_devices(api, list.devices);
}

std::string default_context(const Api& api, cl_device_type type) {
  cl_int error = CL_SUCCESS;
  cl_context context = api.clCreateContextFromType(nullptr, type, nullptr, nullptr, &error);
  return error == CL_SUCCESS ? names_of_devices(api, devices_in_context(api, context)) : opencl::error_name(error);
}

}  // namespace

std::vector<cl_device_id> devices_in_context(const Api& api, cl_context context) {
  std::size_t size = 0;
  if (api.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, nullptr, &size) != CL_SUCCESS) return {};
  std::vector<cl_device_id> devices(std::min<std::size_t>(size / sizeof(cl_device_id), kMaxListed));
  api.clGetContextInfo(context, CL_CONTEXT_DEVICES, devices.size() * sizeof(cl_device_id), devices.data(), nullptr);
  std::erase(devices, nullptr);
  return devices;
}

std::vector<DefaultCall> default_calls(const Api& api) {
  std::vector<DefaultCall> calls = {
      {"clGetPlatformInfo(NULL, CL_PLATFORM_NAME)", [=] { return default_platform_name(api); }},
      {"clGetDeviceIDs(NULL, ALL)", [=] { return default_devices(api); }}};
  const std::pair<std::string, cl_device_type> types[] = {
      {"DEFAULT", CL_DEVICE_TYPE_DEFAULT},         {"CPU", CL_DEVICE_TYPE_CPU},       {"GPU", CL_DEVICE_TYPE_GPU},
      {"ACCELERATOR", CL_DEVICE_TYPE_ACCELERATOR}, {"CUSTOM", CL_DEVICE_TYPE_CUSTOM}, {"ALL", CL_DEVICE_TYPE_ALL}};
  for (const auto& type : types) {
    calls.push_back({"clCreateContextFromType(NULL, " + type.first + ")",
                     [api, bits = type.second] { return default_context(api, bits); }});
  }
  return calls;
}

InfoCall loader_info_call(const os::Library& loader) {
  const auto find = reinterpret_cast<void*(CL_API_CALL*)(const char*)>(loader.symbol("clGetExtensionFunctionAddress"));
  if (find == nullptr) return {};
  return reinterpret_cast<cl_int(CL_API_CALL*)(cl_uint, std::size_t, void*, std::size_t*)>(
      find("clGetICDLoaderInfoOCLICD"));
}

std::string loader_version_of(const os::Library& loader) {
  constexpr std::pair<const char*, const char*> firsts[] = {{"1.1", "clSetEventCallback"},
                                                            {"1.2", "clLinkProgram"},
                                                            {"2.0", "clCreatePipe"},
                                                            {"2.1", "clCloneKernel"},
                                                            {"2.2", "clSetProgramSpecializationConstant"},
                                                            {"3.0", "clCreateBufferWithProperties"}};
  std::string newest = "1.0";
  for (const auto& [version, function] : firsts) {
    if (loader.symbol(function) == nullptr) break;
    newest = version;
  }
  return newest;
}

}  // namespace cldoctor::probe
