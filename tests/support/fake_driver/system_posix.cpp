#include <dlfcn.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "system.hpp"

namespace fake {

std::string own_path() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_path), &self);
  char path[PATH_MAX];
  return realpath(self.dli_fname, path) ? path : self.dli_fname;
}

std::FILE* open_file(const std::string& path, const char* mode) { return std::fopen(path.c_str(), mode); }
void make_folder(const std::string& path) { mkdir(path.c_str(), 0700); }
bool load_library(const std::string& name) { return dlopen(name.c_str(), RTLD_NOW) != nullptr; }
bool is_loaded(const std::string& name) { return dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr; }
void sleep_milliseconds(long long count) { poll(nullptr, 0, static_cast<int>(count)); }

void leave_a_daemon() {
  if (const pid_t child = fork()) {
    waitpid(child, nullptr, 0);
    return;
  }
  setsid();
  if (fork() == 0) sleep(60);
  _exit(0);
}

}  // namespace fake
