// Starting a process and reading how it ended.
#pragma once

#include <array>

#include "os/process.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {

struct Spawning {
  std::array<HANDLE, 3> standard{};  // input, output and errors; each must be inheritable
  HANDLE also_inherited = nullptr;
  HANDLE job = nullptr;
  DWORD flags = 0;
};

// The child inherits no other handle, whatever other threads are starting.
Expected<Handle> spawn(const Command& command, const Spawning& how);
Exit exit_of_process(HANDLE process);

}  // namespace cldoctor::os
