// Windows's display adapters, and the places other than the Vendors key where it keeps OpenCL drivers.
// The types are plain data on every system; the functions exist on Windows alone.
#pragma once

#include <cstdint>
#include <optional>

#include "base/fields.hpp"
#include "base/text.hpp"

namespace cldoctor::os {

// What Device Manager knows of one device.
struct DeviceNode {
  std::string instance;  // PCI\VEN_10DE&DEV_1C8C&...
  std::string description;
  std::string service;  // its kernel driver
  std::string driver_version;
  std::string bus_address;    // "0000:01:00.0", where it is on PCI
  std::uint32_t problem = 0;  // Device Manager's code; 0 for none
  bool needs_restart = false;
  std::string opencl_driver;  // its OpenCLDriverName
  CLDOCTOR_FIELDS(instance, description, service, driver_version, bus_address, problem, needs_restart, opencl_driver)
};

struct DisplayAdapter {
  DeviceNode device;
  std::vector<DeviceNode> components;  // its children of the class SoftwareComponent
  CLDOCTOR_FIELDS(device, components)
};

// With the display controllers that have no driver, and so no class. Empty where Windows could not be asked.
std::optional<std::vector<DisplayAdapter>> display_adapters();

// Each adapter's OpenCLDriverName as the graphics kernel gives it. In a virtual machine that shares its host's GPU,
// only these paths are right.
Strings dxgk_opencl_drivers();

// Where an app package is installed for this user; empty if it is not.
std::string app_package_folder(const std::string& family);

}  // namespace cldoctor::os
