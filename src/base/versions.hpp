#pragma once

#include <string_view>

namespace cldoctor {

// Compares the numbers that two releases start with, part by part: "24.9" is before "24.35-1". A package's epoch
// ("1:") is passed over.
bool release_before(std::string_view a, std::string_view b);

}  // namespace cldoctor
