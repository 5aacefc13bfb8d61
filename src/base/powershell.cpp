#include "base/powershell.hpp"

namespace cldoctor {

std::string powershell_string(std::string_view text) {
  std::string quoted(text);
  // PowerShell takes the typographic quotes for the plain one.
  for (const std::string quote : {"'", "\u2018", "\u2019", "\u201A", "\u201B"}) {
    quoted = replace_all(quoted, quote, quote + quote);
  }
  return "'" + quoted + "'";
}

std::string powershell_word(std::string_view word) {
  constexpr std::string_view kPlain = R"(abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-=/\.:)";
  // It parts -a.b and -a:b in two.
  const bool would_split = word.starts_with('-') && word.find_first_of(".:") != std::string_view::npos;
  const bool plain = !word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos && !would_split;
  return plain ? std::string(word) : powershell_string(word);
}

std::string powershell_command(const Strings& words) {
  Strings quoted;
  for (const std::string& word : words) quoted.push_back(powershell_word(word));
  const std::string line = join(quoted, " ");
  return line.starts_with('\'') ? "& " + line : line;
}

}  // namespace cldoctor
