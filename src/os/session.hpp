// The circumstances of this process that decide what a driver can do, and a folder to remember that in.
#pragma once

#include "base/text.hpp"
#include "os/environment.hpp"

namespace cldoctor::os {

// Home folders are shared between machines, so each keeps its own memories.
std::string host_name();

// Text that differs after a restart, for another user or other groups, and when a GPU's device
// files, or our access to them, change. It starts no driver, and is quick.
std::string session_stamp();

// The files and folders that change when drivers or libraries are installed for the whole system.
Strings system_driver_places();

// Where the user's caches may go, in order of preference. They need not exist.
Strings cache_folders(const Environment& environment);

// Makes the folder if need be. False unless it then belongs to this user, who alone can write in it.
bool make_private_folder(const std::string& path);

}  // namespace cldoctor::os
