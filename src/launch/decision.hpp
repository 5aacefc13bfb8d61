// From a result to all that `run` does and says. Nothing here does any I/O.
#pragma once

#include <functional>

#include "launch/plan.hpp"

namespace cldoctor::launch {

struct Decision {
  Plan plan;
  Plan wider;               // the plan, and every other device that can stand beside it whatever the need
  bool steers = true;       // false: the devices work only under the program's own loader, so it keeps that
  Strings notices;          // a line each, for standard error
  std::string passed_over;  // the one among them that is about a GPU left out, if any
  bool is_failure = false;  // something that is installed did not work, which may pass
  CLDOCTOR_FIELDS(plan, wider, steers, notices, passed_over, is_failure)
};

struct Circumstances {
  Need need;
  std::optional<std::string> pyopencl_choice;
  bool sets_the_order = true;  // programs will number the devices as the plan does
  std::function<bool(const Plan&)> holds = [](const Plan& /*plan*/) { return true; };  // tries a plan
};

Decision decide(const Result& result, const Circumstances& circumstances);

}  // namespace cldoctor::launch
