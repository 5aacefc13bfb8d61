#pragma once

#include "base/text.hpp"

namespace cldoctor {

struct Nearest {
  std::string word;
  bool is_close = false;  // near enough to be a slip of the fingers
};

// The known word that takes the fewest edits to reach, in any letter case.
Nearest nearest_word(std::string_view typed, const Strings& known);

}  // namespace cldoctor
