#pragma once

#include <string>

namespace cldoctor::cli {

// The hidden command that the build calls to write the man page.
inline constexpr std::string_view kManualSubcommand = "__manual";

// cldoctor(1), in roff.
std::string manual_page();

}  // namespace cldoctor::cli
