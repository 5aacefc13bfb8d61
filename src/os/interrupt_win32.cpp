#include <atomic>

#include "os/interrupt.hpp"
#include "os/process.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {
namespace {

std::atomic<bool> interrupted;

// A second Ctrl-C is left to Windows, which ends the process.
BOOL WINAPI note_interrupt(DWORD event) {
  return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !interrupted.exchange(true);
}

}  // namespace

void catch_interrupts() { SetConsoleCtrlHandler(note_interrupt, TRUE); }

void throw_if_interrupted() {
  if (interrupted) throw Interrupted{};
}

void exit_as_interrupted() { exit_now(static_cast<int>(STATUS_CONTROL_C_EXIT)); }

}  // namespace cldoctor::os
