// Text for PowerShell, which stays text whatever it holds.
#pragma once

#include "base/text.hpp"

namespace cldoctor {

// A string in single quotes.
std::string powershell_string(std::string_view text);
// One argument, quoted only where it must be.
std::string powershell_word(std::string_view word);
// A command line that starts the first word.
std::string powershell_command(const Strings& words);

}  // namespace cldoctor
