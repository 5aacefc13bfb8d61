#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {

Environment current_environment() {
  Environment environment;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; entry && *entry; entry += wcslen(entry) + 1) {
    const std::wstring_view text = entry;
    const std::size_t equals = text.find(L'=', 1);  // cmd.exe keeps each drive's folder in a name like "=C:"
    if (equals == std::wstring_view::npos) continue;
    environment.emplace(upper(narrow(text.substr(0, equals))), narrow(text.substr(equals + 1)));
  }
  FreeEnvironmentStringsW(block);
  return environment;
}

}  // namespace cldoctor::os
