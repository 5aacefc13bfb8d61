// OpenCL's names in plain words.
#pragma once

#include "opencl/properties.hpp"

#include <string>

namespace cldoctor::info {

// CL_DEVICE_WARP_SIZE_NV is "Warp size (NV)".
std::string property_label(std::string_view name);

// CL_FP_ROUND_TO_ZERO is "round to zero".
std::string constant_label(std::string_view name, const opencl::Vocabulary& vocabulary);

}  // namespace cldoctor::info
