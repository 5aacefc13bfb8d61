#include "os/registry.hpp"

#include <cstring>

#include "os/registry_win32.hpp"

namespace cldoctor::os {
namespace {

Expected<RegistryKey> open_key(const std::string& key, REGSAM access) {
  const HKEY hive = key.starts_with("HKCU\\") ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE;
  const std::wstring below = widen(key.substr(key.find('\\') + 1));
  HKEY opened = nullptr;
  const LSTATUS status = access == KEY_SET_VALUE
                             ? RegCreateKeyExW(hive, below.c_str(), 0, nullptr, 0, access, nullptr, &opened, nullptr)
                             : RegOpenKeyExW(hive, below.c_str(), 0, access, &opened);
  if (status != ERROR_SUCCESS) return windows_failure(status);
  return RegistryKey(opened);
}

}  // namespace

RegistryValue registry_number(std::string name, std::uint32_t number) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(&number);
  return {std::move(name), kRegistryNumber, {bytes, bytes + sizeof number}};
}

RegistryValue registry_text(std::string name, std::string_view text, std::uint32_t type) {
  const std::wstring wide = widen(text);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(wide.c_str());
  return {std::move(name), type, {bytes, bytes + (wide.size() + 1) * sizeof(wchar_t)}};
}

std::string text_of(const RegistryValue& value) {
  if (value.type != kRegistryText && value.type != kRegistryExpandableText && value.type != kRegistryTextList)
    return "";
  std::wstring text(value.data.size() / sizeof(wchar_t), L'\0');
  if (!text.empty()) std::memcpy(text.data(), value.data.data(), text.size() * sizeof(wchar_t));
  return narrow(text.c_str());
}

Expected<std::optional<RegistryValue>> value_in(HKEY key, const std::wstring& name) {
  RegistryValue value{.name = narrow(name), .data = std::vector<std::uint8_t>(256)};
  for (;;) {
    DWORD type = 0;
    auto size = static_cast<DWORD>(value.data.size());
    const LSTATUS status = RegQueryValueExW(key, name.c_str(), nullptr, &type, value.data.data(), &size);
    if (status == ERROR_FILE_NOT_FOUND) return std::nullopt;
    if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) return windows_failure(status);
    value.type = type;
    value.data.resize(size);
    if (status == ERROR_SUCCESS) return value;
  }
}

Expected<RegistryValues> read_registry_key(const std::string& key) {
  constexpr DWORD kLongestName = 16383;
  const auto opened = open_key(key, KEY_READ);
  if (!opened) return tl::make_unexpected(opened.error());
  RegistryValues values;
  std::wstring name(kLongestName + 1, L'\0');
  for (DWORD index = 0;; ++index) {
    DWORD length = kLongestName + 1;
    const LSTATUS status =
        RegEnumValueW(opened->get(), index, name.data(), &length, nullptr, nullptr, nullptr, nullptr);
    if (status == ERROR_NO_MORE_ITEMS) return values;
    if (status != ERROR_SUCCESS) return windows_failure(status);
    auto value = value_in(opened->get(), name.substr(0, length));
    if (!value) return tl::make_unexpected(value.error());
    if (*value) values.push_back(std::move(**value));
  }
}

Expected<std::optional<RegistryValue>> read_registry_value(const std::string& key, const std::string& name) {
  const auto opened = open_key(key, KEY_READ);
  if (opened) return value_in(opened->get(), widen(name));
  if (means_absent(opened.error())) return std::nullopt;
  return tl::make_unexpected(opened.error());
}

Expected<void> write_registry_value(const std::string& key, const RegistryValue& value) {
  const auto opened = open_key(key, KEY_SET_VALUE);
  if (!opened) return tl::make_unexpected(opened.error());
  const LSTATUS status = RegSetValueExW(opened->get(), widen(value.name).c_str(), 0, value.type, value.data.data(),
                                        static_cast<DWORD>(value.data.size()));
  if (status != ERROR_SUCCESS) return windows_failure(status);
  return {};
}

Expected<void> remove_registry_value(const std::string& key, const std::string& name) {
  const auto opened = open_key(key, KEY_SET_VALUE | KEY_QUERY_VALUE);
  if (!opened) return tl::make_unexpected(opened.error());
  const LSTATUS status = RegDeleteValueW(opened->get(), widen(name).c_str());
  if (status != ERROR_SUCCESS) return windows_failure(status);
  return {};
}

void announce_changed_variables() {
  // Linking user32.dll would slow the start of every probe.
  if (const auto send = system_function<decltype(SendMessageTimeoutW)>(L"user32.dll", "SendMessageTimeoutW")) {
    send(HWND_BROADCAST, WM_SETTINGCHANGE, 0, reinterpret_cast<LPARAM>(L"Environment"), SMTO_ABORTIFHUNG, 1000,
         nullptr);
  }
}

}  // namespace cldoctor::os
