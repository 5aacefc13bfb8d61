#include "cli/commands.hpp"

namespace cldoctor::cli {

#define CLDOCTOR_COMMAND(name) Command name##_command();
#include "cli/commands.inc"
#undef CLDOCTOR_COMMAND

const std::vector<Command>& commands() {
  static const std::vector<Command> table = {
#define CLDOCTOR_COMMAND(name) name##_command(),
#include "cli/commands.inc"
#undef CLDOCTOR_COMMAND
  };
  return table;
}

}  // namespace cldoctor::cli
