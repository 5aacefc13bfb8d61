#pragma once

namespace cldoctor::loader {

// Loads the plan's drivers and offers its devices. False, with nothing loaded, where the plan is absent or damaged.
bool follow_plan();

}  // namespace cldoctor::loader
