// After a fix: the check again, as the user's next login will see things.
#pragma once

#include "diagnose/diagnose.hpp"

namespace cldoctor::diagnose {

struct Recheck {
  Result result;
  Strings borrowed;  // variables of the present shell that a new login lacks, and without which errors remain
};

// `repaired` are the fix's own variables, which the login must bring by itself. The error is a phrase.
tl::expected<Recheck, std::string> check_in_new_login(const survey::Subject& subject, const Options& options,
                                                      const Assignments& repaired);

}  // namespace cldoctor::diagnose
