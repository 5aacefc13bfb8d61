#include "os/files.hpp"
#include "os/library.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {

// With the flag that the Khronos loader uses: the library's imports are sought in its own folder first.
tl::expected<Library, std::string> Library::load(const std::string& path, LoadMode /*mode*/) {
  const HMODULE module =
      LoadLibraryExW(wide_path(path).c_str(), nullptr, is_absolute(path) ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  if (module) return Library(module);
  const DWORD error = GetLastError();
  return tl::make_unexpected(path + ": " + windows_message(error));
}

std::optional<Library> Library::already_loaded(const std::string& path) {
  const HMODULE module = GetModuleHandleW(wide_path(path).c_str());
  return module ? std::optional(Library(module)) : std::nullopt;
}

void* Library::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

std::string library_holding(const void* address) {
  HMODULE module = nullptr;
  if (!address ||
      !GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                          static_cast<const wchar_t*>(address), &module)) {
    return "";
  }
  const std::string path = module_path(module);
  return real_path(path).value_or(path);
}

}  // namespace cldoctor::os
