// A result as a flat list of what is worth comparing. Names of users and hosts, timings and ids are not among it.
#pragma once

#include "model/result.hpp"

namespace cldoctor::compare {

// The likeliest causes first.
CLDOCTOR_ENUM(Topic, finding, cpu_feature, gpu, version, file, variable, group, other)

struct Fact {
  Topic topic = Topic::other;
  std::string subject;
  std::string value;
  // It is not always looked at, so its absence says nothing.
  bool incidental = false;

  auto operator<=>(const Fact&) const = default;  // NOLINT(modernize-use-nullptr): it mistakes the implied 0
};

// Sorted, with one for each topic and subject.
std::vector<Fact> facts_of(const Result& result);

// The subject of a finding's fact: its code, and the driver that it is about.
std::string subject_of(const Finding& finding);

// "4 x NVIDIA A100, AMD EPYC 7543": the devices that work for the target.
std::string usable_devices(const Result& result);

}  // namespace cldoctor::compare
