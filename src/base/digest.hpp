#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace cldoctor {

// Sixteen hex digits (FNV-1a) that tell texts apart. It guards against accidents, not against forgery.
inline std::string digest(std::string_view text) {
  std::uint64_t hash = 14695981039346656037U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 1099511628211U;
  return fmt::format("{:016x}", hash);
}

}  // namespace cldoctor
