#pragma once

#include <future>

#include "diagnose/diagnose.hpp"

namespace cldoctor::diagnose {

using Diagnosis = Result (*)(const survey::Subject&, const Options&);

// Makes the diagnosis among the subject's own mounts, and sets the shell's view beside that of any other target.
Result from_its_point_of_view(Diagnosis diagnosis, const survey::Subject& subject, Options options);

// For a target whose libraries we cannot load, such as a 32-bit program.
Result judged_without_probes(const survey::Subject& subject, const Options& options, Snapshot snapshot);

// Starts to read the user's other environments, for a plain check; for any other, the future is not valid.
std::future<std::vector<Viewpoint>> look_at_neighbours(const survey::Subject& subject, const Options& options);

}  // namespace cldoctor::diagnose
