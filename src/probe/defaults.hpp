// What a program gets that names no platform, and what the loader says of itself.
#pragma once

#include "probe/questions.hpp"

namespace cldoctor::probe {

struct DefaultCall {
  std::string call;
  std::function<std::string()> outcome;  // makes the call
};

std::vector<DefaultCall> default_calls(const Api& api);
std::vector<cl_device_id> devices_in_context(const Api& api, cl_context context);

// Empty for a loader without clGetICDLoaderInfoOCLICD.
InfoCall loader_info_call(const os::Library& loader);
// The newest OpenCL whose functions it has, such as "3.0".
std::string loader_version_of(const os::Library& loader);

}  // namespace cldoctor::probe
