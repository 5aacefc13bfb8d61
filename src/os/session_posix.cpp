#include "os/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#include "base/lists.hpp"
#include "os/files.hpp"
#include "os/users.hpp"

namespace cldoctor::os {
namespace {

Strings gpu_device_files() {
  constexpr std::string_view kStarts[] = {"nvidia", "kfd", "dxg", "mali", "kgsl", "galcore", "nvhost", "nvmap"};
  Strings paths;
  for (const std::string folder : {"/dev", "/dev/dri", "/dev/accel", "/dev/nvidia-caps"}) {
    for (const FolderEntry& entry : list_folder(folder).value_or(std::vector<FolderEntry>{})) {
      const bool is_gpu = any(kStarts, [&](std::string_view start) { return entry.name.starts_with(start); });
      if (is_gpu || folder != "/dev") paths.push_back(join_path(folder, entry.name));
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

// access() also asks the device cgroup, by which a batch system gives each job its own GPUs.
std::string device_file_stamp(const std::string& path) {
  struct stat status {};
  ::stat(path.c_str(), &status);
  return fmt::format("{} {} {} {} {}\n", path, status.st_rdev, status.st_ino, status.st_mode,
                     ::access(path.c_str(), R_OK | W_OK));
}

bool belongs_to_us(const FileInfo& info) { return info.kind == FileKind::folder && info.owner == ::geteuid(); }

}  // namespace

std::string host_name() {
  utsname system{};
  ::uname(&system);
  return system.nodename;
}

std::string session_stamp() {
  const Identity own = own_identity();
  std::string stamp = fmt::format("{} {} {} {} {}\n", read_file("/proc/sys/kernel/random/boot_id").value_or(""),
                                  read_file("/sys/module/nvidia/version").value_or(""), own.user, own.group,
                                  fmt::join(own.groups, ","));
  for (const std::string& path : gpu_device_files()) stamp += device_file_stamp(path);
  return stamp;
}

Strings system_driver_places() {
  return {"/etc/OpenCL/vendors", "/etc/OpenCL/layers", "/etc/ld.so.cache", "/opt", "/usr/lib",
          "/usr/lib64",          "/usr/local/lib"};
}

Strings cache_folders(const Environment& environment) {
  Strings folders;
  const std::string caches = value_of(environment, "XDG_CACHE_HOME");
  const std::string home = value_of(environment, "HOME");
  if (is_absolute(caches)) {
    folders.push_back(join_path(caches, "cldoctor"));
  } else if (is_absolute(home)) {
    folders.push_back(join_path(home, ".cache/cldoctor"));
  }
  // Compute nodes often mount the home folder read-only.
  const std::string temporary = value_of(environment, "TMPDIR");
  folders.push_back(join_path(is_absolute(temporary) ? temporary : "/tmp", fmt::format("cldoctor-{}", ::geteuid())));
  return folders;
}

bool make_private_folder(const std::string& path) {
  if (!link_info(path) && path.size() > 1) {
    // Root with somebody's HOME must leave no folder of its own there.
    const std::string parent = parent_folder(path);
    const auto above = file_info(parent);
    if (above ? !belongs_to_us(*above) && (above->mode & S_IWOTH) == 0 : !make_private_folder(parent)) return false;
    ::mkdir(path.c_str(), 0700);
  }
  const auto info = file_info(path);
  return info && belongs_to_us(*info) && link_info(path).value_or(FileInfo{}).owner == info->owner &&
         (info->mode & (S_IWGRP | S_IWOTH)) == 0 && ::access(path.c_str(), W_OK | X_OK) == 0;
}

}  // namespace cldoctor::os
