// Two entries of the loader's import table are pointed at the functions below.
#include <cstring>

#include "base/text.hpp"
#include "os/vendors_key.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {
namespace {

Strings shown_drivers;
HKEY shown_key = nullptr;

LSTATUS WINAPI open_shown_key(HKEY parent, LPCSTR name, DWORD options, REGSAM access, PHKEY opened) {
  const bool is_vendors = parent == HKEY_LOCAL_MACHINE && name && lower(name) == R"(software\khronos\opencl\vendors)";
  // Any real key serves, for the loader to close.
  const LSTATUS status = RegOpenKeyExA(parent, is_vendors ? "SOFTWARE" : name, options, access, opened);
  if (status == ERROR_SUCCESS) shown_key = is_vendors ? *opened : nullptr;
  return status;
}

LSTATUS WINAPI list_shown_key(HKEY key, DWORD index, LPSTR name, LPDWORD length, LPDWORD reserved, LPDWORD type,
                              LPBYTE data, LPDWORD size) {
  if (key != shown_key) return RegEnumValueA(key, index, name, length, reserved, type, data, size);
  if (index >= shown_drivers.size()) return ERROR_NO_MORE_ITEMS;
  const int written = WideCharToMultiByte(CP_ACP, 0, widen(shown_drivers[index]).c_str(), -1, name,
                                          static_cast<int>(*length), nullptr, nullptr);
  if (written == 0 || (data && *size < sizeof(DWORD))) return ERROR_MORE_DATA;
  *length = written - 1;
  if (type) *type = REG_DWORD;
  if (data) std::memset(data, 0, sizeof(DWORD));
  if (size) *size = sizeof(DWORD);
  return ERROR_SUCCESS;
}

bool divert_import(HMODULE module, std::string_view function, void* replacement) {
  char* base = reinterpret_cast<char*>(module);
  const auto* headers = reinterpret_cast<IMAGE_NT_HEADERS*>(base + reinterpret_cast<IMAGE_DOS_HEADER*>(base)->e_lfanew);
  const DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (const auto* dll = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(base + imports); imports && dll->Name; ++dll) {
    const auto* wish = reinterpret_cast<IMAGE_THUNK_DATA*>(base + dll->OriginalFirstThunk);
    auto** slot = reinterpret_cast<void**>(base + dll->FirstThunk);
    for (; dll->OriginalFirstThunk && wish->u1.AddressOfData; ++wish, ++slot) {
      if (IMAGE_SNAP_BY_ORDINAL(wish->u1.Ordinal) || function != base + wish->u1.AddressOfData + sizeof(WORD)) continue;
      DWORD protection = 0;
      if (!VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection)) return false;
      *slot = replacement;
      return VirtualProtect(slot, sizeof *slot, protection, &protection);
    }
  }
  return false;
}

}  // namespace

bool show_vendors_key(const std::string& loader, const Strings& drivers) {
  const HMODULE module = GetModuleHandleW(wide_path(loader).c_str());
  shown_drivers = drivers;
  return module && divert_import(module, "RegEnumValueA", reinterpret_cast<void*>(&list_shown_key)) &&
         divert_import(module, "RegOpenKeyExA", reinterpret_cast<void*>(&open_shown_key));
}

}  // namespace cldoctor::os
