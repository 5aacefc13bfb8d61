#include "os/library.hpp"

#include <dlfcn.h>

#include "os/files.hpp"

namespace cldoctor::os {

tl::expected<Library, std::string> Library::load(const std::string& path, LoadMode mode) {
  void* handle =
      ::dlopen(path.c_str(), (mode.global ? RTLD_GLOBAL : RTLD_LOCAL) | (mode.bind_now ? RTLD_NOW : RTLD_LAZY));
  if (handle == nullptr) return tl::make_unexpected(::dlerror());
  return Library(handle);
}

std::optional<Library> Library::already_loaded(const std::string& path) {
  void* handle = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return handle == nullptr ? std::nullopt : std::optional(Library(handle));
}

void* Library::symbol(const char* name) const { return ::dlsym(handle_, name); }

std::string library_holding(const void* address) {
  Dl_info info{};
  if (::dladdr(address, &info) == 0 || info.dli_fname == nullptr) return "";
  return real_path(info.dli_fname).value_or(info.dli_fname);
}

}  // namespace cldoctor::os
