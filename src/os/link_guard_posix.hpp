// Keeps root from being led astray by another user's link. For the POSIX half of this folder alone.
#pragma once

#include "os/descriptor_posix.hpp"

namespace cldoctor::os {

// Walks one name at a time, so that no link can be swapped in between the check and the use.
Expected<Descriptor> open_folder(int start, const std::string& path, int links_left = 40);

}  // namespace cldoctor::os
