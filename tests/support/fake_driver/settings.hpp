// The file LIBRARY.settings beside this copy of the driver: KEY=VALUE lines, and a line "[device]" before each
// device's.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace fake {

struct Settings {
  std::vector<std::pair<std::string, std::string>> pairs;
  const Settings* fallback = nullptr;  // a device falls back on the driver's settings

  std::vector<std::string> all(const std::string& key) const;
  bool has(const std::string& key) const { return !all(key).empty(); }
  bool is(const std::string& key, const std::string& value) const;
  std::string text(const std::string& key, const std::string& otherwise = "") const;
  long long number(const std::string& key, long long otherwise = 0) const;
};

const Settings& driver_settings();
const std::vector<Settings>& device_settings();

// Empty where it cannot be read.
std::string file_text(const std::string& path);

}  // namespace fake
