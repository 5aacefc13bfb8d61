#pragma once

#include <system_error>
#include <tl/expected.hpp>

namespace cldoctor::os {

// Compare the error with std::errc values: "not there" and "could not look" lead to different conclusions.
template <class T>
using Expected = tl::expected<T, std::error_code>;

inline bool means_absent(const std::error_code& error) {
  return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
}

}  // namespace cldoctor::os
