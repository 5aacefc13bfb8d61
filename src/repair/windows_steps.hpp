// The changes that only Windows has: registry values, and copies in the place of links. As in steps.hpp, these throw.
#pragma once

#include "repair/journal.hpp"

namespace cldoctor::repair::windows {

bool is_as_intended(const Change& change);
Step step_for(const Change& change);
void take_step(const Step& step);
std::string conflict_of(const Step& step);
void take_back(const Step& step);

}  // namespace cldoctor::repair::windows
