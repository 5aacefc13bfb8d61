// Opens a driver and asks it what it has.
#pragma once

#include "inject/loader/state.hpp"

namespace cldoctor::loader {

// Adds the driver's platforms to State::loaded, unless they are there. Null where it cannot be opened: see dlerror().
void* load_driver(const char* path);

// The devices of this type, in the driver's order, hidden ones included.
cl_int list_devices(const Platform& platform, cl_device_type type, List<cl_device_id>& devices);

// A text property of any length, ending in a zero; empty where `query` is null or fails.
template <class Query, class Handle>
void read_text(Query query, Handle handle, cl_uint name, List<char>& text) {
  std::size_t size = 0;
  if (!query || query(handle, name, 0, nullptr, &size) != CL_SUCCESS || size > (1U << 20)) size = 0;
  text.resize(0);
  text.resize(size + 1);
  if (size && query(handle, name, size, text.begin(), nullptr) != CL_SUCCESS) text[0] = '\0';
}

}  // namespace cldoctor::loader
