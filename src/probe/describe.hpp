// The few properties that a diagnosis needs.
#pragma once

#include "model/probe_result.hpp"
#include "probe/api.hpp"

namespace cldoctor::probe {

// Without its devices or its library.
Platform describe_platform(const OpenPlatform& platform);
Device describe_device(const Api& api, cl_device_id id);

}  // namespace cldoctor::probe
