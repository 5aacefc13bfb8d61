// What the *_win32.cpp files share: <windows.h>, UTF-16, errors and handles.
#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

#include "os/error.hpp"

namespace cldoctor::os {

std::wstring widen(std::string_view utf8);
std::string narrow(std::wstring_view utf16);
// For the file functions: a long path gets the prefix that lifts the limit of 260 characters.
std::wstring wide_path(std::string_view path);
// The path of an open file, with links resolved and letters in their stored case.
Expected<std::string> path_of(HANDLE file);
std::string module_path(HMODULE module);

// Compares equal to the std::errc that means the same, where there is one.
std::error_code windows_error(DWORD code);
inline tl::unexpected<std::error_code> windows_failure(DWORD code = GetLastError()) {
  return tl::make_unexpected(windows_error(code));
}
// Windows's own sentence for an error code.
std::string windows_message(DWORD code);

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;
// Empty for either of the two values that mean failure.
inline Handle own(HANDLE handle) { return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle); }

// A function that some releases of Windows lack; null there.
template <class Function>
Function* system_function(const wchar_t* library, const char* name) {
  const HMODULE module = LoadLibraryExW(library, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  return module ? reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(module, name))) : nullptr;
}

// Calls fill(buffer, size), which returns the length of its text, or at least `size` where that did not fit.
template <class Fill>
std::string text_from(Fill fill) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(text.size() * 4)) {
    const std::size_t length = fill(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return narrow({text.data(), length});
  }
}

}  // namespace cldoctor::os
