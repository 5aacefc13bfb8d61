// The bytes of a driver's answer, as C++ values. Answers of any length are safe to read.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace cldoctor::opencl {

inline std::string as_text(std::string_view bytes) { return std::string(bytes.substr(0, bytes.find('\0'))); }

template <class T>
std::vector<T> as_list(std::string_view bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(T));
  return items;
}

// Of 32 or 64 bits: drivers disagree on the width of some.
inline std::uint64_t as_number(std::string_view bytes) {
  if (bytes.size() >= sizeof(std::uint64_t)) return as_list<std::uint64_t>(bytes).front();
  return bytes.size() >= sizeof(std::uint32_t) ? as_list<std::uint32_t>(bytes).front() : 0;
}

}  // namespace cldoctor::opencl
