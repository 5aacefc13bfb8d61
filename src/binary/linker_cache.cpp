#include "binary/linker_cache.hpp"

#include <cstdint>
#include <cstring>

namespace cldoctor::binary {
namespace {

// The cache is in the byte order of the machine that reads it.
template <class Number>
Number cache_number(std::string_view bytes, std::size_t offset) {
  Number number = 0;
  if (offset + sizeof number <= bytes.size()) std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

std::string_view cache_text(std::string_view bytes, std::size_t offset) {
  constexpr std::size_t kLongestPath = 4096;
  const std::string_view rest = offset < bytes.size() ? bytes.substr(offset, kLongestPath) : "";
  const std::size_t end = rest.find('\0');
  return end == std::string_view::npos ? "" : rest.substr(0, end);
}

// Before glibc 2.32 the table of an older format came first.
std::string_view without_old_table(std::string_view bytes) {
  if (!bytes.starts_with("ld.so-1.7.0")) return bytes;
  const std::uint64_t end = 16 + std::uint64_t{cache_number<std::uint32_t>(bytes, 12)} * 12;
  const std::uint64_t aligned = (end + 7) / 8 * 8;
  return aligned < bytes.size() ? bytes.substr(aligned) : "";
}

}  // namespace

std::vector<CacheEntry> parse_linker_cache(std::string_view bytes) {
  constexpr std::size_t kHeaderSize = 48;
  constexpr std::size_t kEntrySize = 24;
  bytes = without_old_table(bytes);
  if (!bytes.starts_with("glibc-ld.so.cache1.1")) return {};

  std::vector<CacheEntry> entries;
  auto left = cache_number<std::uint32_t>(bytes, 20);
  for (std::size_t at = kHeaderSize; left > 0 && at + kEntrySize <= bytes.size(); at += kEntrySize, --left) {
    const CacheEntry entry{cache_text(bytes, cache_number<std::uint32_t>(bytes, at + 4)),
                           cache_text(bytes, cache_number<std::uint32_t>(bytes, at + 8))};
    const bool tuned = cache_number<std::uint64_t>(bytes, at + 16) != 0;
    if (!tuned && !entry.name.empty() && !entry.path.empty()) entries.push_back(entry);
  }
  return entries;
}

}  // namespace cldoctor::binary
