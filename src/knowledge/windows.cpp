#include "knowledge/windows.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"

namespace cldoctor::knowledge {

const std::vector<InstallFolder>& windows_install_folders() {
  static const std::vector<InstallFolder> folders = [] {
    std::vector<InstallFolder> all;
    for (const std::string_view programs : {"PROGRAMFILES(X86)", "PROGRAMFILES"}) {
      for (const std::string_view below : {
               R"(Common Files\Intel\Shared Libraries\*)",
               R"(Common Files\Intel\OpenCL\bin\x64)",
               R"(Common Files\Intel\OpenCL\windows\compiler\lib\intel64_win)",
               R"(Intel\OpenCL\bin\x64)",
               R"(Intel\oneAPI\compiler\*\bin)",
               R"(Intel\oneAPI\compiler\*\windows\lib\x64)",
               R"(Intel\oneAPI\compiler\*\windows\redist\intel64_win\compiler)",
               R"(Intel\oneAPI\tbb\*\bin)",
               R"(Intel\oneAPI\tbb\*\redist\intel64\vc14)",
               R"(pocl\bin)",
           }) {
        all.push_back({programs, below});
      }
    }
    append(all, {{"ONEAPI_ROOT", R"(compiler\*\bin)"}, {"ONEAPI_ROOT", R"(tbb\*\bin)"}});
    return all;
  }();
  return folders;
}

const Names& windows_environment_folders() {
  static const Names folders = {R"(Library\bin)", R"(Library\lib)", R"(Library\lib\intel-ocl-cpu)"};
  return folders;
}

Names files_beside_dll(std::string_view path) {
  if (lower(file_name(path)) == "intelocl64.dll") return {"common_clang64.dll", "clbltfnshared.rtl"};
  return {};
}

DeviceProblem device_problem(std::uint32_t number) {
  constexpr std::string_view kReinstall = "Install the GPU maker's driver again, then restart Windows.";
  constexpr std::string_view kRestart = "Restart Windows.";
  constexpr std::string_view kMissing = "kernel-driver-missing";
  constexpr std::string_view kFailed = "gpu-device-problem";
  static constexpr DeviceProblem kProblems[] = {
      {1, kMissing, "no driver is set up for it", "Install the GPU maker's driver."},
      {10, kFailed, "it cannot start", kReinstall},
      {12, kFailed, "it cannot get the memory addresses that it needs",
       "Switch on \"Above 4G decoding\" in the firmware's settings, or take another card out."},
      {14, kFailed, "it will not work until the computer is restarted", kRestart},
      {18, kMissing, "its driver must be installed again", kReinstall},
      {21, kFailed, "it is being removed", kRestart},
      {22, "gpu-powered-off", "it is disabled", "Enable it in Device Manager, under Display adapters."},
      {28, kMissing, "its driver is not installed", "Install the GPU maker's driver."},
      {29, "gpu-powered-off", "the firmware has disabled it", "Enable it in the firmware's (BIOS) settings."},
      {31, kMissing, "its driver cannot be loaded", kReinstall},
      {32, kMissing, "its driver's service is disabled", kReinstall},
      {37, kMissing, "its driver fails to start", kReinstall},
      {38, kFailed, "an earlier copy of its driver is still in memory", kRestart},
      {39, kMissing, "its driver is damaged or missing", kReinstall},
      {43, kFailed, "it was stopped because it reported problems",
       "Restart Windows. If that does not help, install the GPU maker's driver again and check the card's power "
       "cables."},
      {47, kFailed, "it was prepared for removal", "Unplug it and plug it in again, or restart Windows."},
      {48, kMissing, "its driver is blocked, being known to cause problems", "Install the GPU maker's newest driver."},
      {52, kMissing, "its driver's signature cannot be verified", "Install the GPU maker's newest driver."},
  };
  const auto* known = first(kProblems, [&](const DeviceProblem& problem) { return problem.number == number; });
  return known ? *known : DeviceProblem{number, kFailed, "it is not working", kReinstall};
}

}  // namespace cldoctor::knowledge
