#include "os/interrupt.hpp"

#include <fcntl.h>

#include <array>
#include <atomic>
#include <csignal>

#include "os/descriptor_posix.hpp"

namespace cldoctor::os {
namespace {

std::atomic<int> caught_signal = 0;
std::array<int, 2> wake_pipe = {-1, -1};

void note_interrupt(int number) {
  const int saved = errno;
  caught_signal = number;
  write_all(wake_pipe[1], "!");
  errno = saved;
}

}  // namespace

void catch_interrupts() {
  if (::pipe2(wake_pipe.data(), O_CLOEXEC | O_NONBLOCK) != 0) return;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    ::sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action = {};
    action.sa_handler = note_interrupt;
    ::sigaction(number, &action, nullptr);
  }
}

int interrupt_descriptor() { return wake_pipe[0]; }

void throw_if_interrupted() {
  if (caught_signal != 0) throw Interrupted{};
}

void exit_as_interrupted() {
  const int number = caught_signal != 0 ? caught_signal.load() : SIGINT;
  std::signal(number, SIG_DFL);
  std::raise(number);
  ::_exit(128 + number);
}

}  // namespace cldoctor::os
