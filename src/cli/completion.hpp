#pragma once

#include "base/text.hpp"

namespace cldoctor::cli {

// The hidden command that the scripts in packaging/completions call, with the words so far; the last may be empty.
inline constexpr std::string_view kCompleteSubcommand = "__complete";

// What the last word could become. A single ":files", ":folders" or ":programs" leaves it to the shell.
Strings completions(const Strings& typed);

}  // namespace cldoctor::cli
