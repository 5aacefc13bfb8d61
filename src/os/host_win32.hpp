// Facts about this Windows and the user who runs us.
#pragma once

#include "base/text.hpp"

namespace cldoctor::os {

// "10.0.22631".
std::string windows_version();
// System32, System and the Windows folder: the order in which DLLs are sought.
Strings system_dll_folders();
std::string processor_name();
// As Linux spells them, so that one table serves both.
Strings processor_features();

// The loader reads names through the ANSI code page, which turns other letters into question marks.
bool fits_code_page(const std::string& text);
// The path itself if it fits, else its short form if that does, else empty.
std::string path_within_code_page(const std::string& path);

// The first of the file, its folder and those above that someone other than Windows and the administrators can change;
// empty if there is none. The user counts as one of them if `user_too`.
std::string first_open_to_others(const std::string& path, bool user_too);

}  // namespace cldoctor::os
