// Shared libraries in this process. Only the probe loads drivers.
#pragma once

#include <optional>
#include <string>
#include <tl/expected.hpp>

namespace cldoctor::os {

struct LoadMode {
  bool global = false;    // its symbols serve later libraries, as when a program links it
  bool bind_now = false;  // an undefined function fails the load, even if it is never called
};

// Stays loaded for the life of the process.
class Library {
 public:
  // The error is the dynamic linker's own message.
  static tl::expected<Library, std::string> load(const std::string& path, LoadMode mode = {});
  static std::optional<Library> already_loaded(const std::string& path);
  void* symbol(const char* name) const;

 private:
  explicit Library(void* handle) : handle_(handle) {}
  void* handle_;
};

// The real path of the loaded library that holds this address; empty if none does.
std::string library_holding(const void* address);

}  // namespace cldoctor::os
