#include "os/mounts.hpp"

#include <sched.h>
#include <unistd.h>

#include <cerrno>
#include <future>
#include <system_error>

namespace cldoctor::os {

void call_below_root(const std::string& root, const std::function<void()>& work) {
  std::async(std::launch::async, [&] {
    if (unshare(CLONE_FS) != 0 || chroot(root.c_str()) != 0 || chdir("/") != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot look through " + root);
    }
    work();
  }).get();
}

}  // namespace cldoctor::os
