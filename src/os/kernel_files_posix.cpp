#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "os/descriptor_posix.hpp"
#include "os/kernel_files.hpp"

namespace cldoctor::os {
namespace {

constexpr int kOpenWithoutWaiting = O_NONBLOCK | O_NOCTTY | O_CLOEXEC;

std::error_code touch_device(const std::string& path, Touch touch) {
  if (touch == Touch::ask) return ::access(path.c_str(), R_OK | W_OK) == 0 ? std::error_code() : last_error().value();
  const Descriptor file(::open(path.c_str(), O_RDWR | kOpenWithoutWaiting));
  return file ? std::error_code() : last_error().value();
}

// The raw calls change this thread alone, where glibc's would change the whole process.
bool become_in_this_thread(const Identity& identity) {
  return ::syscall(SYS_setgroups, identity.groups.size(), identity.groups.data()) == 0 &&
         ::syscall(SYS_setresgid, identity.group, identity.group, identity.group) == 0 &&
         ::syscall(SYS_setresuid, identity.user, identity.user, identity.user) == 0;
}

Expected<std::string> read_start_at(int folder, const std::string& path, std::size_t limit) {
  const Descriptor file(::openat(folder, path.c_str(), O_RDONLY | kOpenWithoutWaiting));
  if (!file) return last_error();
  std::string text(limit, '\0');
  const ssize_t count = ::read(file.get(), text.data(), limit);
  if (count < 0) return last_error();
  text.resize(static_cast<std::size_t>(count));
  return text;
}

}  // namespace

Expected<std::string> read_start(const std::string& path, std::size_t limit) {
  return read_start_at(AT_FDCWD, path, limit);
}

Strings read_start_of_each(const std::string& folder, const Strings& names, const std::string& leaf,
                           std::size_t limit) {
  Strings texts(names.size());
  const Descriptor base(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!base) return texts;
  for (std::size_t i = 0; i < names.size(); ++i) {
    texts[i] = read_start_at(base.get(), names[i] + "/" + leaf, limit).value_or("");
  }
  return texts;
}

Expected<std::string> read_pending(const std::string& path, std::size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | kOpenWithoutWaiting));
  if (!file) return last_error();
  std::string text;
  std::array<char, 8192> piece{};
  while (text.size() < limit) {
    const ssize_t count = ::read(file.get(), piece.data(), piece.size());
    if (count <= 0) break;
    text.append(piece.data(), static_cast<std::size_t>(count));
  }
  return text;
}

std::error_code try_device(const std::string& path, Touch touch, const std::optional<Identity>& identity) {
  if (!identity) return touch_device(path, touch);
  std::error_code result = std::make_error_code(std::errc::operation_canceled);
  std::thread([&] {
    if (become_in_this_thread(*identity)) result = touch_device(path, touch);
  }).join();
  return result;
}

bool has_access_list(const std::string& path) {
  return ::getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0;
}

}  // namespace cldoctor::os
