#include "os/session.hpp"

#include <fmt/format.h>

#include "base/json.hpp"
#include "os/edit.hpp"
#include "os/host_win32.hpp"
#include "os/registry.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {

std::string host_name() { return value_of(current_environment(), "COMPUTERNAME"); }

std::string session_stamp() {
  std::string stamp = fmt::format("{}\n", is_privileged());
  for (const char* key : {R"(HKLM\SOFTWARE\Khronos\OpenCL\Vendors)", R"(HKLM\SOFTWARE\Khronos\OpenCL\Layers)",
                          R"(HKLM\HARDWARE\DEVICEMAP\VIDEO)"}) {  // the last lists the adapters that have started
    stamp += to_json(read_registry_key(key).value_or(RegistryValues()));
  }
  const auto boot = read_registry_value(
      R"(HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters)", "BootId");
  return stamp + to_json(boot.value_or(std::nullopt));
}

Strings system_driver_places() {
  const std::string system32 = system_dll_folders().front();
  return {system32, join_path(system32, R"(DriverStore\FileRepository)")};
}

Strings cache_folders(const Environment& environment) {
  const std::string local = value_of(environment, "LOCALAPPDATA");
  return is_absolute(local) ? Strings{join_path(local, R"(cldoctor\cache)")} : Strings{};
}

bool make_private_folder(const std::string& path) {
  return make_folders(path) && first_open_to_others(path, true).empty();
}

}  // namespace cldoctor::os
