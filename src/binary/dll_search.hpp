// Finds DLLs as Windows would, without loading any.
#pragma once

#include <functional>
#include <optional>

#include "binary/pe.hpp"

namespace cldoctor::binary {

// Empty where there is no such file, or none that Windows could load.
using PeReader = std::function<std::optional<PeFile>(const std::string& path)>;
std::optional<PeFile> read_pe(const std::string& path);

struct DllSearch {
  std::string program_folder;
  Strings system_folders;  // System32 first
  Strings path;
  Strings known_dlls;  // in lower case; these come from System32 whatever lies elsewhere
  std::uint16_t machine = kPeX64;
  PeReader read = read_pe;
};

struct MissingDll {
  std::string name;
  std::string needed_by;
  bool delayed = false;

  bool operator==(const MissingDll&) const = default;
};

// A name such as api-ms-win-crt-heap-l1-1-0.dll, which Windows maps to one of its own DLLs. No such file need exist.
bool is_api_set(std::string_view name);

// `first_folder` takes the place of the program's, as for the imports of a DLL that was loaded by its full path.
// A DLL for another processor is passed over. Empty where there is none.
std::string find_dll(const std::string& name, const std::string& first_folder, const DllSearch& search);

// What a driver imports, at any depth, and would not get. Those that stop it from loading come first.
std::vector<MissingDll> missing_dlls(const std::string& driver, const DllSearch& search);

}  // namespace cldoctor::binary
