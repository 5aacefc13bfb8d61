#include "info/listing.hpp"

#include "base/lists.hpp"

namespace cldoctor::info {

bool Layout::shows_platform(std::size_t platform) const {
  return devices.empty() || any(devices, [&](const probe::DevicePosition& at) { return at.platform == platform; });
}

bool Layout::shows_device(std::size_t platform, std::size_t device) const {
  return devices.empty() || has(devices, probe::DevicePosition{unsigned(platform), unsigned(device)});
}

bool Layout::shows_property(std::string_view name) const {
  return properties.empty() || any(properties, [&](const std::string& part) { return contains(name, part); });
}

}  // namespace cldoctor::info
