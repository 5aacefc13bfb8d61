#include "os/link_guard_posix.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <utility>

#include "os/edit.hpp"

namespace cldoctor::os {
namespace {

bool may_follow(std::uint32_t link_owner) { return !is_privileged() || link_owner == 0; }

}  // namespace

Expected<Descriptor> open_folder(int start, const std::string& path, int links_left) {
  Descriptor folder(openat(start, path.starts_with('/') ? "/" : ".", O_PATH | O_CLOEXEC));
  for (const std::string& name : split(path, '/')) {
    if (name.empty()) continue;
    Descriptor next(openat(folder.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    if (!next || fstat(next.get(), &status) < 0) return last_error();
    if (S_ISLNK(status.st_mode)) {
      if (!may_follow(status.st_uid)) return error_number(EPERM);
      if (links_left == 0) return error_number(ELOOP);
      std::string target(PATH_MAX, '\0');
      const ssize_t length = readlinkat(next.get(), "", target.data(), target.size());
      if (length < 0) return last_error();
      auto followed = open_folder(folder.get(), target.substr(0, length), links_left - 1);
      if (!followed) return followed;
      next = std::move(*followed);
    }
    folder = std::move(next);
  }
  return folder;
}

bool is_privileged() { return geteuid() == 0; }

Expected<std::string> follow_links(const std::string& path) {
  std::string place = path;
  for (int links_left = 40; links_left > 0; --links_left) {
    const auto info = link_info(place);
    if (!info && means_absent(info.error()) && place == path) return path;
    if (!info) return tl::make_unexpected(info.error());
    if (info->kind != FileKind::link) return place;
    if (!may_follow(info->owner)) return error_number(EPERM);
    auto target = read_link(place);
    if (!target) return target;
    place = is_absolute(*target) ? *target : join_path(parent_folder(place), *target);
  }
  return error_number(ELOOP);
}

}  // namespace cldoctor::os
