// Turns Ctrl-C into an exception, so that children and scratch files are cleaned up on the way out.
#pragma once

namespace cldoctor::os {

// Not a std::exception: nothing but main() should catch it.
struct Interrupted {};

// For the command alone: a library leaves its host's signals as they are.
void catch_interrupts();
void throw_if_interrupted();
// Ends this process as the signal would have.
[[noreturn]] void exit_as_interrupted();

}  // namespace cldoctor::os
