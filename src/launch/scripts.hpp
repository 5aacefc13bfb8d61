// Settings in the languages that `cldoctor env` writes. Values stay text in each.
#pragma once

#include "model/change.hpp"

namespace cldoctor::launch {

std::vector<std::string_view> script_languages();

// A line for each assignment, which must set or unset. `language` is one of the above.
std::string script_text(const Assignments& assignments, std::string_view language);

}  // namespace cldoctor::launch
