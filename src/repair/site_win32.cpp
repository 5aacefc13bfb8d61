#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/registry.hpp"
#include "repair/state.hpp"

namespace cldoctor::repair {

// Not ProgramData: any user could put a journal there, for an administrator's `undo` to carry out.
std::string system_journal_folder() {
  const auto value = os::read_registry_value(R"(HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion)", "ProgramFilesDir");
  return join_path(value && *value ? os::text_of(**value) : R"(C:\Program Files)", "cldoctor");
}

std::string user_journal_folder(const os::Environment& environment, const Target& target) {
  return target.is_root ? system_journal_folder() : config_folder(environment, target);
}

std::string config_folder(const os::Environment& environment, const Target& target) {
  const std::string local = os::value_of(environment, "LOCALAPPDATA");
  return join_path(is_absolute(local) ? local : join_path(target.home, R"(AppData\Local)"), "cldoctor");
}

Site survey_site(const os::Environment& environment, const Snapshot& snapshot, const Strings& /*other_prefixes*/) {
  const auto is_writable = [](const std::string& folder) {
    return os::problem_of_folder(folder) == os::FolderProblem::none;
  };
  const std::string& prefix = snapshot.machine.conda_prefix;
  Site site{.prefix_writable = !prefix.empty() && is_writable(join_path(prefix, "etc/conda")),
            .home_writable = is_writable(snapshot.repairs.config_folder),
            .home_is_local = true};
  if (os::real_path(os::value_of(environment, "CONDA_PREFIX")) == prefix) site.active_prefix = prefix;
  if (site.home_writable) site.cache_folder = join_path(snapshot.repairs.config_folder, "kernels");
  return site;
}

}  // namespace cldoctor::repair
