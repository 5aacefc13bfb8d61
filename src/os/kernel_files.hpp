// Linux's /sys, /proc and /dev, whose files are unlike others: reading costs work, and opening has effects.
#pragma once

#include "os/error.hpp"
#include "os/process.hpp"

namespace cldoctor::os {

// What one read gives, up to `limit` bytes: the kernel then makes no more of the file than that. Never waits.
Expected<std::string> read_start(const std::string& path, std::size_t limit = 4096);

// The same of FOLDER/NAME/LEAF for each name, faster than one by one. What cannot be read is empty.
Strings read_start_of_each(const std::string& folder, const Strings& names, const std::string& leaf, std::size_t limit);

// All that a file such as /dev/kmsg holds now, up to `limit` bytes. Never waits.
Expected<std::string> read_pending(const std::string& path, std::size_t limit);

// `ask` passes the same checks as `open` (mode, ACL, cgroup, SELinux) but does not reach the device's driver.
enum class Touch { ask, open };

// Tries a device file for reading and writing, as `identity` if there is one. No error means success.
std::error_code try_device(const std::string& path, Touch touch, const std::optional<Identity>& identity);

bool has_access_list(const std::string& path);

}  // namespace cldoctor::os
