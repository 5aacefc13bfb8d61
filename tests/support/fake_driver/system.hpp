// What the fake driver needs of the operating system. Paths are UTF-8.
#pragma once

#include <cstdio>
#include <string>

namespace fake {

// With links resolved.
std::string own_path();
std::FILE* open_file(const std::string& path, const char* mode);
void make_folder(const std::string& path);
bool load_library(const std::string& name);
bool is_loaded(const std::string& name);
void sleep_milliseconds(long long count);
// Starts a process that keeps our output open, leaves our session and lives for a minute.
void leave_a_daemon();

}  // namespace fake
