#include "os/host_win32.hpp"

#include <fmt/format.h>

#include "os/registry.hpp"
#include "os/win32.hpp"

#if defined(_M_X64)
#include <intrin.h>
#endif

namespace cldoctor::os {

std::string windows_version() {
  // GetVersionEx answers 6.2 to a program without a manifest.
  OSVERSIONINFOW version{.dwOSVersionInfoSize = sizeof version};
  const auto ask = system_function<LONG WINAPI(OSVERSIONINFOW*)>(L"ntdll.dll", "RtlGetVersion");
  if (!ask || ask(&version) != 0) return "";
  return fmt::format("{}.{}.{}", version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber);
}

Strings system_dll_folders() {
  const std::string windows = text_from([](wchar_t* text, DWORD size) { return GetWindowsDirectoryW(text, size); });
  return {text_from([](wchar_t* text, DWORD size) { return GetSystemDirectoryW(text, size); }),
          join_path(windows, "System"), windows};
}

std::string processor_name() {
  const auto value =
      read_registry_value(R"(HKLM\HARDWARE\DESCRIPTION\System\CentralProcessor\0)", "ProcessorNameString");
  return value && *value ? std::string(trim(text_of(**value))) : "";
}

Strings processor_features() {
  Strings features;
#if defined(_M_X64)
  struct Bit {
    const char* name;
    int leaf;
    int reg;  // eax, ebx, ecx, edx
    int bit;
  };
  constexpr Bit kBits[] = {{"sse", 1, 3, 25},    {"sse2", 1, 3, 26},   {"pni", 1, 2, 0},     {"ssse3", 1, 2, 9},
                           {"sse4_1", 1, 2, 19}, {"sse4_2", 1, 2, 20}, {"fma", 1, 2, 12},    {"avx", 1, 2, 28},
                           {"f16c", 1, 2, 29},   {"avx2", 7, 1, 5},    {"avx512f", 7, 1, 16}};
  int registers[4] = {};
  __cpuid(registers, 0);
  const int last_leaf = registers[0];
  for (const Bit& feature : kBits) {
    if (feature.leaf > last_leaf) continue;
    __cpuidex(registers, feature.leaf, 0);
    if (registers[feature.reg] >> feature.bit & 1) features.emplace_back(feature.name);
  }
#endif
  return features;
}

bool fits_code_page(const std::string& text) {
  if (GetACP() == CP_UTF8) return true;
  BOOL lost = FALSE;
  WideCharToMultiByte(CP_ACP, WC_NO_BEST_FIT_CHARS, widen(text).c_str(), -1, nullptr, 0, nullptr, &lost);
  return !lost;
}

std::string path_within_code_page(const std::string& path) {
  if (fits_code_page(path)) return path;
  // The file keeps its name, by which drivers are known and find themselves.
  const std::wstring folder = widen(parent_folder(path));
  const std::string shortened =
      text_from([&](wchar_t* text, DWORD size) { return GetShortPathNameW(folder.c_str(), text, size); });
  const std::string whole = join_path(shortened, file_name(path));
  return !shortened.empty() && fits_code_page(whole) ? whole : "";
}

}  // namespace cldoctor::os
