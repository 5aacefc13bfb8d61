// OpenCL's error codes by number and by name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cldoctor::opencl {

// "CL_DEVICE_NOT_FOUND", or the bare number where it has no name.
std::string error_name(int code);

// In any letter case. The leading CL_ and a final _KHR may be left out, as bindings do.
std::optional<int> error_named(std::string_view name);

}  // namespace cldoctor::opencl
