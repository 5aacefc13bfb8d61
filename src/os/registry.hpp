// The Windows registry. A key is written as reg.exe takes it: HKLM\SOFTWARE\... or HKCU\...
#pragma once

#include <cstdint>
#include <optional>

#include "base/fields.hpp"
#include "base/text.hpp"
#include "os/error.hpp"

namespace cldoctor::os {

inline constexpr std::uint32_t kRegistryText = 1;            // REG_SZ
inline constexpr std::uint32_t kRegistryExpandableText = 2;  // REG_EXPAND_SZ
inline constexpr std::uint32_t kRegistryNumber = 4;          // REG_DWORD
inline constexpr std::uint32_t kRegistryTextList = 7;        // REG_MULTI_SZ

struct RegistryValue {
  std::string name;
  std::uint32_t type = kRegistryNumber;
  std::vector<std::uint8_t> data;  // as stored, whatever the type claims
  CLDOCTOR_FIELDS(name, type, data)

  bool operator==(const RegistryValue&) const = default;
};

using RegistryValues = std::vector<RegistryValue>;

RegistryValue registry_number(std::string name, std::uint32_t number);
RegistryValue registry_text(std::string name, std::string_view text, std::uint32_t type = kRegistryText);
// The first string of a value that holds text; empty for other types.
std::string text_of(const RegistryValue& value);

// In the order in which Windows lists them.
Expected<RegistryValues> read_registry_key(const std::string& key);
// Empty where the key or the value is absent.
Expected<std::optional<RegistryValue>> read_registry_value(const std::string& key, const std::string& name);
// Makes the key if need be.
Expected<void> write_registry_value(const std::string& key, const RegistryValue& value);
Expected<void> remove_registry_value(const std::string& key, const std::string& name);
// Tells Explorer that the variables in the registry have changed, so that the next window gets them.
void announce_changed_variables();

}  // namespace cldoctor::os
