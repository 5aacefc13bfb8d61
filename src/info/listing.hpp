// What `info` prints, in the layouts of clinfo.
#pragma once

#include "probe/inquiry.hpp"

namespace cldoctor::info {

struct Layout {
  bool raw = false;
  bool json = false;
  bool names_only = false;
  std::vector<probe::DevicePosition> devices;  // empty for all
  Strings properties;                          // parts of names, in capitals; empty for all

  bool shows_everything() const { return !names_only && devices.empty() && properties.empty(); }
  bool shows_platform(std::size_t platform) const;
  bool shows_device(std::size_t platform, std::size_t device) const;
  bool shows_property(std::string_view name) const;
  // The properties of platforms and of the loader are left out of a list and of one device's page.
  bool shows_surroundings() const { return shows_everything() || !properties.empty(); }
};

std::string listing_as_text(const probe::Inventory& inventory, const Layout& layout);
// `problems` become a key of their own, where there are any.
std::string listing_as_json(const probe::Inventory& inventory, const Layout& layout, const Strings& problems);

}  // namespace cldoctor::info
