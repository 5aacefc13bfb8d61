// Views other than the target's, to set beside it.
#pragma once

#include "model/loader.hpp"
#include "model/probe_result.hpp"
#include "model/target.hpp"

namespace cldoctor {

struct Viewpoint {
  Target target;
  Loader loader;
  Strings drivers;                  // the real paths of those that its loader would open
  std::optional<ProbeResult> view;  // what it lists; absent where it was judged from files
  CLDOCTOR_FIELDS(target, loader, drivers, view)
};

}  // namespace cldoctor
