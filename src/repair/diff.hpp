#pragma once

#include "repair/journal.hpp"

namespace cldoctor::repair {

struct Diff {
  std::string heading;  // "new file PATH", "rename PATH to NAME", ...
  Strings removed;
  Strings added;
};

// What the step will do. Reads the file that it displaces.
Diff diff_of(const Step& step);
// What taking it back will do.
Diff reverse_diff_of(const Step& step);

}  // namespace cldoctor::repair
