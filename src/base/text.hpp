// Small helpers for UTF-8 text and for paths as text. Nothing here touches the disk.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cldoctor {

using Strings = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool contains_any_case(std::string_view text, std::string_view part);
// Keeps empty pieces, but empty text has none.
Strings split(std::string_view text, char separator);
// The pieces between white space.
Strings words(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
// "a", "a and b", "a, b and c".
std::string join_with_and(const Strings& parts);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
// The whole text as a number; white space around it, and 0x in base 16, are allowed.
std::optional<std::int64_t> parse_integer(std::string_view text, int base = 10);
// One word for a POSIX shell, quoted only where it must be.
std::string shell_quote(std::string_view word);

// Paths may come from another system's saved result, so a path that starts like C:\ or \\ splits at either slash.
std::string file_name(std::string_view path);
std::string parent_folder(std::string_view path);
std::string join_path(std::string_view folder, std::string_view name);
bool is_absolute(std::string_view path);
// Whether `path` is `folder` or lies below it.
bool is_inside(std::string_view path, std::string_view folder);

// The release of cldoctor, such as "1.2.0".
std::string_view version();

}  // namespace cldoctor
