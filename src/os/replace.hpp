#pragma once

#include "os/process.hpp"

namespace cldoctor::os {

// Becomes the program, so that its signals and exit status are this process's. `arguments` starts with the name that
// it is called by. Returns only where it cannot be started.
std::error_code replace_process(const std::string& program, const Strings& arguments, const Environment& environment);

}  // namespace cldoctor::os
