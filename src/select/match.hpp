// Holds devices against a need. Whether a device works or is visible is the caller's question.
#pragma once

#include "model/need.hpp"
#include "model/result.hpp"

namespace cldoctor::select {

// One phrase for each requirement that it misses, to follow its name: "is not a GPU", "has no double precision (fp64)".
Strings lacks(const DeviceReport& device, const Need& need);
bool meets(const DeviceReport& device, const Need& need);

// Those that work and meet the need, visible or not, in the order given.
DeviceReports working_matches(const DeviceReports& devices, const Need& need);
// The same, of those that the target lists and that need no help.
DeviceReports usable_matches(const DeviceReports& devices, const Need& need);

// What Need::count is held against: a piece of hardware that two drivers offer counts once.
std::size_t count_hardware(const DeviceReports& devices);

// Enough visible, working devices meet the need.
bool is_met(const DeviceReports& devices, const Need& need);

}  // namespace cldoctor::select
