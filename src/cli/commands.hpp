#pragma once

#include "cli/command.hpp"

namespace cldoctor::cli {

// In the order of --help.
const std::vector<Command>& commands();

// Runs what the words after "cldoctor" ask for, and returns the exit status.
int dispatch(std::vector<std::string> words);

}  // namespace cldoctor::cli
