#include "cli/manual.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "model/need.hpp"

namespace cldoctor::cli {
namespace {

constexpr std::string_view kManualStart = R"(.SH NAME
cldoctor \- find out why OpenCL cannot see or use a device, and mend it
.SH SYNOPSIS
.B cldoctor
.RI [ COMMAND "] [" FLAGS ]
.SH DESCRIPTION
.B cldoctor
tries each OpenCL driver in a child process, names the first thing that is broken, and proves a cure before it offers it.
.B cldoctor fix
applies that cure, and
.B cldoctor why
watches a single program that fails.
.SH COMMANDS
)";

constexpr std::string_view kManualEnd = R"(.SH EXIT STATUS
0 where no error was found, 1 where at least one was, 2 for bad usage or input, 3 where cldoctor itself failed.
.B run
exits as its program does.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Switches colour off.
.TP
.BR XDG_CONFIG_HOME ", " XDG_STATE_HOME ", " XDG_CACHE_HOME
Move the folders below.
.SH FILES
.TP
.I ~/.config/cldoctor
The user's repairs.
.TP
.IR ~/.local/state/cldoctor ", " /var/lib/cldoctor
The journals that
.B undo
reads.
.TP
.I ~/.cache/cldoctor
Caches, which may be deleted at any time.
.SH SEE ALSO
.BR clinfo (1),
.BR libOpenCL (7)
.PP
The whole manual is in
.IR share/doc/cldoctor ,
beside the folder that holds the program.
)";

// A line of plain text: nothing in it is taken for a request, and what is pasted from it still works.
std::string roff_line(std::string_view text) {
  std::string line = replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
  return "\\&" + replace_all(replace_all(line, "'", "\\(aq"), "`", "\\(ga") + "\n";
}

std::string roff_item(std::string_view term, std::string_view meaning) {
  return ".TP\n.B\n" + roff_line(term) + roff_line(meaning);
}

}  // namespace

std::string manual_page() {
  std::string page = fmt::format(".TH CLDOCTOR 1 \"\" \"cldoctor {}\"\n.nh\n.ad l\n{}", version(), kManualStart);
  for (const Command& command : commands()) {
    page += ".SS\n" + roff_line(command_synopsis(command));
    page += roff_line(fmt::format("{}. {}", command.summary, command.details));
    for (const Flag& flag : command.flags) page += roff_item(flag_synopsis(flag), flag.help);
    if (!command.examples.empty()) page += ".PP\nExamples:\n";
    for (const Example& example : command.examples) page += roff_item(example.command, example.purpose);
  }
  page +=
      ".SH NEEDS\n" + roff_line("A need is a list of words, separated by commas, all of which a device must meet: " +
                                join(need_words(), ", ") + ", or the name of an extension.");
  return page.append(kManualEnd);
}

}  // namespace cldoctor::cli
