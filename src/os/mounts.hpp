// Looking at files as a process in another mount namespace does. Linux only.
#pragma once

#include <functional>
#include <string>

namespace cldoctor::os {

// Calls `work` in a thread whose root folder is `root`, such as /proc/PID/root. The threads and processes that it
// starts inherit that; the rest of this process keeps its own. Needs root; throws where it cannot be done.
void call_below_root(const std::string& root, const std::function<void()>& work);

}  // namespace cldoctor::os
