// What differs between two results.
#pragma once

#include "compare/facts.hpp"

namespace cldoctor::compare {

struct Difference {
  Topic topic = Topic::other;
  std::string subject;
  std::optional<std::string> a;  // null where that side has no such thing
  std::optional<std::string> b;
  std::string summary;  // of a finding
  CLDOCTOR_FIELDS(topic, subject, a, b, summary)
};

using Differences = std::vector<Difference>;

// Likeliest cause first.
Differences differences_between(const Result& a, const Result& b);

// By topic. Within one, what the findings speak of comes first.
void sort_by_likelihood(Differences& differences, const Findings& findings);

}  // namespace cldoctor::compare
