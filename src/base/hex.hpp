// Bytes as pairs of hexadecimal digits.
#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cldoctor {

inline std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const char byte : bytes) {
    hex += digits[static_cast<unsigned char>(byte) >> 4];
    hex += digits[byte & 15];
  }
  return hex;
}

inline std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (; hex.size() >= 2; hex.remove_prefix(2)) {
    bytes += static_cast<char>(parse_integer(hex.substr(0, 2), 16).value_or(0));
  }
  return bytes;
}

}  // namespace cldoctor
