// How the target differs from the shell that started cldoctor.
#pragma once

#include "model/snapshot.hpp"

namespace cldoctor {

// From the effect down to its possible causes.
enum class Aspect { devices, loader, folders, mounts, variable, libraries, user, groups };

struct Contrast {
  Aspect aspect = Aspect::devices;
  std::string name;  // for a table's first column
  Strings target;
  Strings shell;
};

// Only the aspects that differ; none where the snapshot has no view of the shell.
std::vector<Contrast> contrasts_with_shell(const Snapshot& snapshot);

}  // namespace cldoctor
