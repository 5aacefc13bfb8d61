// The list of libraries that ldconfig writes to /etc/ld.so.cache.
#pragma once

#include <string_view>
#include <vector>

namespace cldoctor::binary {

struct CacheEntry {
  std::string_view name;
  std::string_view path;
};

// In the order in which the dynamic linker tries them, less the copies tuned for one processor level.
// The entries refer to `bytes`. A damaged cache gives those that can still be read.
std::vector<CacheEntry> parse_linker_cache(std::string_view bytes);

}  // namespace cldoctor::binary
