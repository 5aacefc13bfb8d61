#include "os/adapters.hpp"

#include <fmt/format.h>

#include "os/registry_win32.hpp"
// These need <windows.h> first.
#include <cfgmgr32.h>
#include <setupapi.h>

namespace cldoctor::os {
namespace {

constexpr std::string_view kDisplayClass = "{4d36e968-e325-11ce-bfc1-08002be10318}";
constexpr std::string_view kSoftwareComponentClass = "{5c4c3332-344d-483c-8739-259e934c9cc8}";

// Loaded on demand: setupapi.dll draws in much of Windows, and the probe, which is this program too, has no use for it.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define CLDOCTOR_SETUPAPI(name) decltype(::name)* name = system_function<decltype(::name)>(L"setupapi.dll", #name)
struct SetupApi {
  CLDOCTOR_SETUPAPI(SetupDiGetClassDevsW);
  CLDOCTOR_SETUPAPI(SetupDiEnumDeviceInfo);
  CLDOCTOR_SETUPAPI(SetupDiGetDeviceInstanceIdW);
  CLDOCTOR_SETUPAPI(SetupDiGetDeviceRegistryPropertyW);
  CLDOCTOR_SETUPAPI(SetupDiOpenDevRegKey);
  CLDOCTOR_SETUPAPI(SetupDiDestroyDeviceInfoList);
  CLDOCTOR_SETUPAPI(CM_Get_DevNode_Status);
  CLDOCTOR_SETUPAPI(CM_Get_Parent);
};
#undef CLDOCTOR_SETUPAPI

class PresentDevices {
 public:
  PresentDevices() {
    if (!api_.SetupDiGetClassDevsW) return;
    list_ = api_.SetupDiGetClassDevsW(nullptr, nullptr, nullptr, DIGCF_ALLCLASSES | DIGCF_PRESENT);
    SP_DEVINFO_DATA device{.cbSize = sizeof device};
    for (DWORD i = 0; known() && api_.SetupDiEnumDeviceInfo(list_, i, &device); ++i) all_.push_back(device);
  }
  PresentDevices(const PresentDevices&) = delete;
  PresentDevices& operator=(const PresentDevices&) = delete;
  ~PresentDevices() {
    if (known()) api_.SetupDiDestroyDeviceInfoList(list_);
  }

  bool known() const { return list_ != INVALID_HANDLE_VALUE; }
  const std::vector<SP_DEVINFO_DATA>& all() const { return all_; }

  // The strings of a list are parted by NUL.
  std::string text(SP_DEVINFO_DATA device, DWORD property) const {
    wchar_t text[2048];
    DWORD size = 0;
    if (!api_.SetupDiGetDeviceRegistryPropertyW(list_, &device, property, nullptr, reinterpret_cast<BYTE*>(text),
                                                sizeof text, &size)) {
      return "";
    }
    const std::string joined = narrow({text, size / sizeof(wchar_t)});
    return joined.substr(0, joined.find_last_not_of('\0') + 1);
  }

  bool is_child(const SP_DEVINFO_DATA& device, const SP_DEVINFO_DATA& parent) const {
    DEVINST found = 0;
    return api_.CM_Get_Parent(&found, device.DevInst, 0) == CR_SUCCESS && found == parent.DevInst;
  }

  DeviceNode describe(SP_DEVINFO_DATA device) const {
    wchar_t instance[MAX_DEVICE_ID_LEN + 1] = {};
    api_.SetupDiGetDeviceInstanceIdW(list_, &device, instance, MAX_DEVICE_ID_LEN, nullptr);
    DeviceNode node{.instance = narrow(instance),
                    .description = text(device, SPDRP_DEVICEDESC),
                    .service = text(device, SPDRP_SERVICE)};
    const auto bus = number(device, SPDRP_BUSNUMBER);
    const auto slot = number(device, SPDRP_ADDRESS);
    if (bus && slot && node.instance.starts_with("PCI\\")) {
      node.bus_address =
          fmt::format("{:04x}:{:02x}:{:02x}.{:x}", *bus >> 8U, *bus & 0xffU, *slot >> 16U, *slot & 0xffffU);
    }
    ULONG status = 0;
    ULONG problem = 0;
    if (api_.CM_Get_DevNode_Status(&status, &problem, device.DevInst, 0) == CR_SUCCESS) {
      node.problem = status & DN_HAS_PROBLEM ? problem : 0;
      node.needs_restart = (status & DN_NEED_RESTART) || node.problem == CM_PROB_NEED_RESTART;
    }
    const HKEY opened = api_.SetupDiOpenDevRegKey(list_, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_QUERY_VALUE);
    if (opened == INVALID_HANDLE_VALUE) return node;
    const RegistryKey key(opened);
    node.driver_version = plain_text(key, L"DriverVersion");
    node.opencl_driver = plain_text(key, L"OpenCLDriverName");
    return node;
  }

 private:
  std::optional<DWORD> number(SP_DEVINFO_DATA device, DWORD property) const {
    DWORD value = 0;
    const bool found = api_.SetupDiGetDeviceRegistryPropertyW(list_, &device, property, nullptr,
                                                              reinterpret_cast<BYTE*>(&value), sizeof value, nullptr);
    return found ? std::optional(value) : std::nullopt;
  }

  // The loader takes REG_SZ and REG_MULTI_SZ.
  static std::string plain_text(const RegistryKey& key, const wchar_t* name) {
    const auto value = value_in(key.get(), name).value_or(std::nullopt);
    return value && value->type != kRegistryExpandableText ? text_of(*value) : "";
  }

  SetupApi api_;
  HDEVINFO list_ = INVALID_HANDLE_VALUE;
  std::vector<SP_DEVINFO_DATA> all_;
};

}  // namespace

std::optional<std::vector<DisplayAdapter>> display_adapters() {
  const PresentDevices devices;
  if (!devices.known()) return std::nullopt;
  std::vector<SP_DEVINFO_DATA> displays;
  std::vector<SP_DEVINFO_DATA> components;
  for (const SP_DEVINFO_DATA& device : devices.all()) {
    const std::string kind = lower(devices.text(device, SPDRP_CLASSGUID));
    if (kind == kSoftwareComponentClass) components.push_back(device);
    if (kind == kDisplayClass || (kind.empty() && contains(devices.text(device, SPDRP_COMPATIBLEIDS), "PCI\\CC_03"))) {
      displays.push_back(device);
    }
  }
  std::vector<DisplayAdapter> adapters;
  for (const SP_DEVINFO_DATA& display : displays) {
    adapters.push_back({devices.describe(display)});
    for (const SP_DEVINFO_DATA& component : components) {
      if (devices.is_child(component, display)) adapters.back().components.push_back(devices.describe(component));
    }
  }
  return adapters;
}

std::string app_package_folder(const std::string& family) {
  const auto packages_of = system_function<LONG WINAPI(PCWSTR, UINT32*, PWSTR*, UINT32*, WCHAR*)>(
      L"kernel32.dll", "GetPackagesByPackageFamily");
  const auto folder_of =
      system_function<LONG WINAPI(PCWSTR, UINT32*, PWSTR)>(L"kernel32.dll", "GetPackagePathByFullName");
  const std::wstring name = widen(family);
  UINT32 count = 0;
  UINT32 length = 0;
  if (!packages_of || !folder_of ||
      packages_of(name.c_str(), &count, nullptr, &length, nullptr) != ERROR_INSUFFICIENT_BUFFER || count == 0) {
    return "";
  }
  std::vector<PWSTR> packages(count);
  std::wstring names(length, L'\0');
  wchar_t folder[MAX_PATH];  // the loader gives up on a longer one
  UINT32 folder_length = MAX_PATH;
  const bool found = packages_of(name.c_str(), &count, packages.data(), &length, names.data()) == ERROR_SUCCESS &&
                     folder_of(packages.front(), &folder_length, folder) == ERROR_SUCCESS;
  return found ? narrow(folder) : "";
}

}  // namespace cldoctor::os
