// The only file that includes CLI11.
#include <CLI/CLI.hpp>

#include "cli/command.hpp"

namespace cldoctor::cli {
namespace {

CLI::Option* declare(CLI::App& app, const Flag& flag) {
  const std::string names = std::string(flag.name) + (flag.letter.empty() ? "" : ",") + std::string(flag.letter);
  if (flag.value.empty()) return app.add_flag(names)->disable_flag_override();
  return app.add_option(names)->type_name(std::string(flag.value))->take_all();
}

}  // namespace

Parsed parse_flags(const Command& command, const std::vector<std::string>& words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_windows_style_options(false);
  app.allow_extras();
  // The first word that is not ours starts the other program's command line.
  app.prefix_command(command.operands == kProgramOperands);
  std::vector<CLI::Option*> options;
  for (const Flag& flag : command.flags) options.push_back(declare(app, flag));

  const auto dashes = std::find(words.begin(), words.end(), "--");
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(dashes), words.rend()));
  } catch (const CLI::ArgumentMismatch& error) {
    for (const Flag& flag : command.flags) {
      if (flag.value.empty() || !std::string_view(error.what()).starts_with(std::string(flag.name) + ":")) continue;
      throw UsageError(std::string(flag.name) + " must be followed by " + std::string(flag.value) + ".");
    }
    throw UsageError(error.what());
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  Parsed parsed;
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (options[i]->count() > 0) parsed.arguments.flags[std::string(command.flags[i].name)] = options[i]->results();
  }
  std::vector<std::string>& operands = parsed.arguments.operands;
  const auto in_program = [&] { return command.operands == kProgramOperands && !operands.empty(); };
  for (const std::string& word : app.remaining()) {
    const bool is_flag =
        word.size() > 1 && word[0] == '-' && (word[1] < '0' || word[1] > '9') && word.find(' ') == std::string::npos;
    (is_flag && !in_program() ? parsed.unknown_flags : operands).push_back(word);
  }
  if (dashes != words.end()) operands.insert(operands.end(), in_program() ? dashes : dashes + 1, words.end());
  return parsed;
}

}  // namespace cldoctor::cli
