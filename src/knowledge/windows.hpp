// Where Windows's drivers are installed, what must lie beside them, and what Device Manager's codes mean.
#pragma once

#include "knowledge/drivers.hpp"

namespace cldoctor::knowledge {

struct InstallFolder {
  std::string_view variable;  // holds the folder that it lies in
  std::string_view below;     // a part that is * matches any folder
};

// Those of runtimes that can be registered by hand, and of the DLLs that they need.
const std::vector<InstallFolder>& windows_install_folders();
// The same, below a conda or virtual environment.
const Names& windows_environment_folders();

// What the driver opens in its own folder without importing it.
Names files_beside_dll(std::string_view path);

struct DeviceProblem {
  std::uint32_t number = 0;
  std::string_view finding;  // its code
  std::string_view meaning;  // completes "Windows reports that ..."
  std::string_view advice;
};

// A number that is not in the table gets general words.
DeviceProblem device_problem(std::uint32_t number);

}  // namespace cldoctor::knowledge
