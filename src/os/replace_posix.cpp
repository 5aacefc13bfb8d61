#include "os/replace.hpp"

#include <unistd.h>

#include <cerrno>

#include "os/descriptor_posix.hpp"
#include "os/interrupt.hpp"

namespace cldoctor::os {

std::error_code replace_process(const std::string& program, const Strings& arguments, const Environment& environment) {
  const Strings assignments = assignments_in(environment);
  throw_if_interrupted();
  // Unlike execve, this gives a script without a #! line to the shell.
  ::execvpe(program.c_str(), pointers_to(arguments).data(), pointers_to(assignments).data());
  return {errno, std::generic_category()};
}

}  // namespace cldoctor::os
