// How a command describes itself. Parsing, --help, the man page and the completions all read these tables.
// This header and parser.cpp stay clear of the rest of the project, because CLI11 compiles slowly.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cldoctor::cli {

inline constexpr int kExitOk = 0;
inline constexpr int kExitFault = 1;  // there is an error finding
inline constexpr int kExitUsage = 2;
inline constexpr int kExitOurFailure = 3;

// Bad usage or input, as a whole sentence. main() prints it and exits with kExitUsage; any other exception gives 3.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Flag {
  std::string_view name;   // "--output"
  std::string_view value;  // "FILE"; empty for a switch. FILE and FOLDER are completed as such.
  std::string_view help;
  std::string_view letter;                // "-o", if it has one
  std::vector<std::string_view> choices;  // typed in any letter case, and handed over as written here
};

using Flags = std::vector<Flag>;

struct Arguments {
  std::map<std::string, std::vector<std::string>, std::less<>> flags;  // those given, by Flag::name
  std::vector<std::string> operands;

  bool has(std::string_view flag) const { return flags.find(flag) != flags.end(); }
  // One for each time that the flag was given.
  std::vector<std::string> values(std::string_view flag) const {
    return has(flag) ? flags.find(flag)->second : std::vector<std::string>{};
  }
  // The last one given.
  std::string value(std::string_view flag, std::string_view otherwise = "") const {
    return has(flag) ? values(flag).back() : std::string(otherwise);
  }
};

// As Command::operands: another program's command line, which must be there and is handed over untouched.
inline constexpr std::string_view kProgramOperands = "-- COMMAND...";

struct Example {
  std::string_view command;
  std::string_view purpose;
};

struct Command {
  std::string_view name;
  std::string_view summary;   // one short line
  std::string_view operands;  // "A B", "WORD...", "[FILE...]": the number is checked. Empty for none.
  std::string_view details;   // a paragraph for its own --help
  Flags flags;                // --help is added
  std::vector<Example> examples;
  int (*run)(const Arguments&) = nullptr;  // returns the exit status
};

struct Parsed {
  Arguments arguments;
  std::vector<std::string> unknown_flags;
};

// `words` are those after the command's name. Throws UsageError.
Parsed parse_flags(const Command& command, const std::vector<std::string>& words);

}  // namespace cldoctor::cli
