#include "opencl/errors.hpp"

#include "base/text.hpp"
#include "opencl/error_table.hpp"

namespace cldoctor::opencl {

std::string error_name(int code) {
  const char* name = known_error_name(code);
  return name ? name : std::to_string(code);
}

std::optional<int> error_named(std::string_view name) {
  std::string wanted = lower(trim(name));
  if (!wanted.starts_with("cl_")) wanted.insert(0, "cl_");
  for (const ErrorCode& error : kErrorCodes) {
    const std::string known = lower(error.name);
    if (known == wanted || known == wanted + "_khr") return error.code;
  }
  return std::nullopt;
}

}  // namespace cldoctor::opencl
