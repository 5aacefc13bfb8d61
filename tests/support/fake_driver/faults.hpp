// The ways in which the settings make the driver go wrong.
#pragma once

#include <string>

#include "settings.hpp"

namespace fake {

// Does whatever mischief is set for this stage, and returns the error that the call is to give, or 0.
int pass_stage(const std::string& stage, const Settings& settings = driver_settings());

// The device files, variables and libraries that a device needs are there.
bool is_reachable(const Settings& device);

// Why no kernel can be built, whatever its source; empty if one can.
std::string compiler_trouble(const Settings& device);

}  // namespace fake
