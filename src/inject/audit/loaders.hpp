// The loaders in this process whose calls are watched.
#pragma once

#include <link.h>

#include "opencl/functions.hpp"

namespace cldoctor::audit {

struct Loader {
  const link_map* library;  // null while this entry is free
  void* functions[opencl::kSlotCount];
};

// A Python process can hold the system's loader, a wheel's and an environment's.
inline constexpr std::size_t kMaxLoaders = 3;
extern Loader loaders[kMaxLoaders];

// Sends every call to this loader through a wrapper.
void wrap_loader(const link_map& library);

// The program's `environ`, which is not that of our own copy of the C library. Null until it is set up.
char** program_environment();

}  // namespace cldoctor::audit
