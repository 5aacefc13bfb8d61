// A healthy machine for the tests of rules to break, and the way to ask the rules about it.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "model/result.hpp"

namespace cldoctor::rules {

inline const std::string kVendors = "/etc/OpenCL/vendors";
inline const std::string kPocl = "/usr/lib/x86_64-linux-gnu/libpocl.so.2";
inline const std::string kNvidia = "/usr/lib/x86_64-linux-gnu/libnvidia-opencl.so.1";
inline const std::string kGpuAddress = "0000:01:00.0";

// Each has one device, which works.
Platform pocl_platform();
Platform nvidia_platform();

// Debian's loader and PoCL, and no GPU. It gives no finding.
Snapshot healthy_snapshot();
// The same with an NVIDIA GPU and its driver, which come last in every list. It gives no finding.
Snapshot healthy_gpu_snapshot();

// Adds the platform's driver, registered as kVendors/`icd_name`, and shows it in the view.
void install_driver(Snapshot& snapshot, const std::string& icd_name, const Platform& platform);
// Takes the driver's platforms out of the view. They still work when the driver is tried alone.
Driver& hide_driver(Snapshot& snapshot, const std::string& library);
Driver& driver_in(Snapshot& snapshot, const std::string& library);
Registration& registration_in(Snapshot& snapshot, const std::string& library);

// The codes that all the rules together give, in order; notes too.
Strings codes_of(const Snapshot& snapshot);

// Expects `code` of `broken`, also after a trip through JSON, and not of its healthy twin. Returns that finding.
// Every page in docs/codes needs one call, with the code written out as a literal.
Finding triggered(const std::string& code, const Snapshot& broken, const Snapshot& twin = healthy_gpu_snapshot());

// The summary, the evidence, and the remedy's summary and commands, one to a line.
std::string all_text_of(const Finding& finding);

MATCHER_P(Mentions, part, "") {
  *result_listener << "which says:\n" << all_text_of(arg);
  return contains(all_text_of(arg), part);
}

}  // namespace cldoctor::rules

namespace cldoctor {
void PrintTo(const Finding& finding, std::ostream* out);
}  // namespace cldoctor
