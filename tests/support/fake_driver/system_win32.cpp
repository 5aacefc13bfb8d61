#include <windows.h>

#include "system.hpp"

namespace fake {
namespace {

constexpr int kLongestPath = 4096;

std::wstring wide(const std::string& text) {
  wchar_t converted[kLongestPath] = L"";
  MultiByteToWideChar(CP_UTF8, 0, text.c_str(), -1, converted, kLongestPath);
  return converted;
}

}  // namespace

std::string own_path() {
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<LPCWSTR>(&kLongestPath), &self);
  wchar_t path[kLongestPath] = L"";
  GetModuleFileNameW(self, path, kLongestPath);
  char converted[kLongestPath] = "";
  WideCharToMultiByte(CP_UTF8, 0, path, -1, converted, kLongestPath, nullptr, nullptr);
  return converted;
}

std::FILE* open_file(const std::string& path, const char* mode) {
  return _wfopen(wide(path).c_str(), wide(mode).c_str());
}
void make_folder(const std::string& path) { CreateDirectoryW(wide(path).c_str(), nullptr); }
bool load_library(const std::string& name) { return LoadLibraryW(wide(name).c_str()) != nullptr; }
bool is_loaded(const std::string& name) { return GetModuleHandleW(wide(name).c_str()) != nullptr; }
void sleep_milliseconds(long long count) { Sleep(static_cast<DWORD>(count)); }

void leave_a_daemon() {
  wchar_t command[] = L"waitfor /t 60 FakeDriverDaemon";
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION started{};
  CreateProcessW(nullptr, command, nullptr, nullptr, TRUE, CREATE_NEW_PROCESS_GROUP, nullptr, nullptr, &startup,
                 &started);
}

}  // namespace fake
