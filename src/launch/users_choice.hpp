// The devices that the user chose with PYOPENCL_CTX, which a plan's new numbering must not change.
#pragma once

#include "launch/decision.hpp"

namespace cldoctor::launch {

class UsersChoice {
 public:
  UsersChoice(const Result& result, std::optional<std::string> value);

  // Those that work and meet the need.
  Strings usable_ids(const Need& need) const;
  // Adds the action that keeps the choice, or that sets it aside, and the notice that goes with that.
  void carry_over(Decision& decision, const Need& need, bool by_number) const;

 private:
  std::string objection(const Plan& plan, const Need& need) const;

  const Result& result_;
  std::optional<std::string> value_;
  bool names_platform_ = false;
  DeviceReports devices_;
};

}  // namespace cldoctor::launch
