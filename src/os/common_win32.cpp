#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {

std::wstring widen(std::string_view utf8) {
  std::wstring text(utf8.size(), L'\0');
  const int size = static_cast<int>(utf8.size());
  text.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, text.data(), size));
  return text;
}

std::string narrow(std::wstring_view utf16) {
  std::string text(utf16.size() * 3, '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, utf16.data(), static_cast<int>(utf16.size()), text.data(),
                                  static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

std::wstring wide_path(std::string_view path) {
  constexpr std::size_t kLongestPlainFolder = MAX_PATH - 13;
  std::wstring wide = widen(path);
  std::replace(wide.begin(), wide.end(), L'/', L'\\');
  if (wide.size() <= kLongestPlainFolder || wide.starts_with(LR"(\\?\)")) return wide;
  const std::wstring full =
      widen(text_from([&](wchar_t* text, DWORD size) { return GetFullPathNameW(wide.c_str(), size, text, nullptr); }));
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

Expected<std::string> path_of(HANDLE file) {
  const std::string path = text_from(
      [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file, text, size, FILE_NAME_NORMALIZED); });
  if (path.empty()) return windows_failure();
  if (path.starts_with(R"(\\?\UNC\)")) return '\\' + path.substr(7);
  return path.starts_with(R"(\\?\)") ? path.substr(4) : path;
}

std::string module_path(HMODULE module) {
  return text_from([&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); });
}

std::error_code windows_error(DWORD code) {
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_FILENAME_EXCED_RANGE:
      return std::make_error_code(std::errc::no_such_file_or_directory);
    case ERROR_DIRECTORY:
      return std::make_error_code(std::errc::not_a_directory);
    case ERROR_ACCESS_DENIED:
    case ERROR_PRIVILEGE_NOT_HELD:
      return std::make_error_code(std::errc::permission_denied);
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return std::make_error_code(std::errc::file_exists);
    case ERROR_DIR_NOT_EMPTY:
      return std::make_error_code(std::errc::directory_not_empty);
    default:
      return {static_cast<int>(code), std::system_category()};
  }
}

std::string windows_message(DWORD code) {
  wchar_t text[512];
  const DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0,
                                      text, static_cast<DWORD>(std::size(text)), nullptr);
  return fmt::format("Windows error {}: {}", code, replace_all(trim(narrow({text, length})), "%1", "It"));
}

}  // namespace cldoctor::os
