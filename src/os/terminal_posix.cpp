#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "os/terminal.hpp"

namespace cldoctor::os {
namespace {

// Read from the variables: setlocale() fails for a locale that ssh passed on and this machine lacks.
bool locale_is_utf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0')
      return contains_any_case(value, "utf-8") || contains_any_case(value, "utf8");
  }
  return false;
}

}  // namespace

Terminal terminal_of(std::FILE* stream) {
  Terminal terminal{.interactive = isatty(fileno(stream)) == 1, .unicode = locale_is_utf8()};
  if (!terminal.interactive) return terminal;
  const char* kind = std::getenv("TERM");
  terminal.escapes = kind != nullptr && *kind != '\0' && std::string_view(kind) != "dumb";
  winsize size{};
  terminal.width = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
  return terminal;
}

Strings start_console(int argc, char** argv) { return {argv + (argc > 0 ? 1 : 0), argv + argc}; }

}  // namespace cldoctor::os
