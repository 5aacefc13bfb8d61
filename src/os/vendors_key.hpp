// Lets a probe try a change to Windows's Vendors key without making it.
#pragma once

#include <string>
#include <vector>

namespace cldoctor::os {

// From now on the loader at this path, which has yet to look for drivers, finds just these in the key, each enabled.
// Nothing else in the process is deceived. False where its calls cannot be diverted, as on other systems.
bool show_vendors_key(const std::string& loader, const std::vector<std::string>& drivers);

}  // namespace cldoctor::os
