// So that nobody computes on the CPU unawares.
#pragma once

#include "model/need.hpp"
#include "model/result.hpp"

namespace cldoctor::launch {

// The line that names the GPUs that are not among `used`, which is best first; empty where nobody would miss one.
std::string passed_over_notice(const Result& result, const Need& need, const DeviceReports& used);

// One of those GPUs is left out for a fault, not for the need.
bool misses_faulty_gpu(const Result& result, const Need& need, const DeviceReports& used);

}  // namespace cldoctor::launch
