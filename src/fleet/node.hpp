// What runs on each node, and the lines by which it answers.
#pragma once

#include "base/fields.hpp"
#include "base/text.hpp"

namespace cldoctor::fleet {

// The hidden first argument that makes cldoctor answer for a node. The Errand follows, as JSON in hexadecimal.
inline constexpr std::string_view kNodeSubcommand = "__node";

// Each line of an answer is "MARK NODE WORD [HEX]". The mark tells it from a login banner, and short lines of ASCII
// pass through srun and ssh unchanged. NODE is Slurm's name for it, or "-".
inline constexpr std::string_view kAnswerMark = "@cldoctor ";
CLDOCTOR_ENUM(Word, begin, data, end, slow, failed, lacks)

struct Errand {
  Strings check_flags;
  double wait_seconds = 0;
  bool is_copy = false;  // the program removes itself when it is done
  std::string folder;    // and this too, if it is empty by then
  CLDOCTOR_FIELDS(check_flags, wait_seconds, is_copy, folder)
};

// The arguments that follow the program's name. A shell leaves them as they are.
Strings arguments_for(const Errand& errand);

// Runs the check in a child, and returns the exit status.
int answer_for_node(std::string_view errand_hex);

}  // namespace cldoctor::fleet
