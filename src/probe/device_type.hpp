#pragma once

#include <cstdint>

#include "model/probe_result.hpp"

namespace cldoctor::probe {

// From the bits of CL_DEVICE_TYPE.
inline ClaimedType claimed_type(std::uint64_t bits) {
  const bool cpu = (bits & 1U << 1U) != 0;
  const bool gpu = (bits & 1U << 2U) != 0;
  const bool accelerator = (bits & 1U << 3U) != 0;
  if (gpu != cpu) return gpu ? ClaimedType::gpu : ClaimedType::cpu;
  // A simulator claims to be everything.
  return accelerator && !gpu ? ClaimedType::accelerator : ClaimedType::other;
}

}  // namespace cldoctor::probe
