#pragma once

#include "diagnose/diagnose.hpp"

namespace cldoctor::diagnose {

// Judges the snapshot. Where there are remedies, tries them in scratch and judges again.
Result judge_with_trials(const survey::Subject& subject, const Options& options, Snapshot snapshot);

}  // namespace cldoctor::diagnose
