#include "settings.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "system.hpp"

namespace fake {
namespace {

struct SettingsFile {
  Settings driver;
  std::vector<Settings> devices;

  SettingsFile() {
    const std::string text = file_text(own_path() + ".settings");
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find('\n', start), text.size());
      add_line(text.substr(start, end - start));
    }
    if (devices.empty()) devices.push_back({.fallback = &driver});
  }

  void add_line(const std::string& line) {
    if (line == "[device]") devices.push_back({.fallback = &driver});
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos) return;
    (devices.empty() ? driver : devices.back()).pairs.emplace_back(line.substr(0, equals), line.substr(equals + 1));
  }
};

const SettingsFile& settings_file() {
  static const auto* file = new SettingsFile;  // never destroyed: a fault may strike during exit
  return *file;
}

}  // namespace

std::vector<std::string> Settings::all(const std::string& key) const {
  std::vector<std::string> values;
  for (const auto& pair : pairs) {
    if (pair.first == key) values.push_back(pair.second);
  }
  return values.empty() && fallback ? fallback->all(key) : values;
}

bool Settings::is(const std::string& key, const std::string& value) const {
  const auto values = all(key);
  return std::find(values.begin(), values.end(), value) != values.end();
}

std::string Settings::text(const std::string& key, const std::string& otherwise) const {
  const auto values = all(key);
  return values.empty() ? otherwise : values.back();
}

long long Settings::number(const std::string& key, long long otherwise) const {
  return has(key) ? std::strtoll(text(key).c_str(), nullptr, 0) : otherwise;
}

const Settings& driver_settings() { return settings_file().driver; }
const std::vector<Settings>& device_settings() { return settings_file().devices; }

std::string file_text(const std::string& path) {
  std::string text;
  std::FILE* file = open_file(path, "rb");
  if (!file) return text;
  char piece[4096];
  while (const std::size_t size = std::fread(piece, 1, sizeof piece, file)) text.append(piece, size);
  std::fclose(file);
  return text;
}

}  // namespace fake
