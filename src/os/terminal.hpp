// The console: what it can show, and what was typed on it.
#pragma once

#include <cstdio>

#include "base/text.hpp"

namespace cldoctor::os {

struct Terminal {
  bool interactive = false;  // a person is at the other end
  bool escapes = false;      // it understands colours and erasing a line
  bool unicode = false;      // it shows UTF-8; for a file or a pipe, the locale says so
  int width = 0;             // 0 where there is none
};

Terminal terminal_of(std::FILE* stream);

// main()'s arguments as UTF-8, less the program's name. Also makes the standard streams pass bytes unchanged.
Strings start_console(int argc, char** argv);

}  // namespace cldoctor::os
