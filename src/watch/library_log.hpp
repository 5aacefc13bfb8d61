// Makes sense of a process's log of searches, opens and closes.
#pragma once

#include "model/probe_result.hpp"

namespace cldoctor::watch {

struct LibraryHistory {
  Strings loaders;
  Strings loader_users;  // the files that asked for a loader
  Strings drivers;
  Strings dropped_drivers;
  Strings earlier;  // what was loaded at the first OpenCL call, or at the end if none was made; no drivers
  std::vector<FailedOpen> failed_opens;  // of loaders, and of whatever loaders and drivers asked for
};

// The texts that each end in a zero byte.
std::vector<std::string_view> texts_in(std::string_view bytes);

// The log calls the program itself "". Relative paths start from `folder`.
LibraryHistory read_library_log(std::string_view log, const std::string& program, const std::string& folder);

}  // namespace cldoctor::watch
