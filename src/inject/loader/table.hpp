// Dispatch tables, and how an OpenCL object leads to its own (cl_khr_icd 1.0 and 2.0).
#pragma once

#include <cstdint>

#include "opencl/functions.hpp"

// The function of this name in a Table; may be null.
#define CLDOCTOR_IN(table, name) \
  reinterpret_cast<CLDOCTOR_CL_POINTER(name)>((table).slots[::cldoctor::opencl::slot::name])

namespace cldoctor::loader {

namespace slot = opencl::slot;

struct Table {
  void* slots[opencl::kSlotCount];
};

struct Object {
  const Table* table;
  const Table* dispatch_data;  // only where `table` is tagged
};

inline constexpr auto kIcd2Tag = static_cast<std::uintptr_t>(sizeof(void*) == 8 ? 0x4F50454E434C3331 : 0x434C3331);

inline bool is_tag(const void* entry) { return reinterpret_cast<std::uintptr_t>(entry) == kIcd2Tag; }

inline const Table* table_of(const void* handle) {
  const auto* object = static_cast<const Object*>(handle);
  return is_tag(object->table->slots[slot::clGetPlatformIDs]) ? object->dispatch_data : object->table;
}

}  // namespace cldoctor::loader
