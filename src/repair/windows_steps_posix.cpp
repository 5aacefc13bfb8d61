// Such a step reaches another system only in a journal that was copied there.
#include "repair/error.hpp"
#include "repair/windows_steps.hpp"

namespace cldoctor::repair::windows {

bool is_as_intended(const Change& /*change*/) { return false; }
Step step_for(const Change& change) { throw Error(windows::conflict_of({change})); }
void take_step(const Step& step) { throw Error(windows::conflict_of(step)); }
std::string conflict_of(const Step& step) { return step.change.path + " can be changed only on Windows."; }
void take_back(const Step& step) { throw Error(windows::conflict_of(step)); }

}  // namespace cldoctor::repair::windows
