// Registry keys that are reached by handle, such as a device's.
#pragma once

#include <type_traits>

#include "os/registry.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {

struct KeyCloser {
  void operator()(HKEY key) const { RegCloseKey(key); }
};
using RegistryKey = std::unique_ptr<std::remove_pointer_t<HKEY>, KeyCloser>;

Expected<std::optional<RegistryValue>> value_in(HKEY key, const std::wstring& name);

}  // namespace cldoctor::os
