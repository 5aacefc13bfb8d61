// Machines with a GPU that its driver does not offer, for the tests of the hardware rules.
#pragma once

#include "rules/snapshots.hpp"

namespace cldoctor::rules {

inline const std::string kNvidia550 = "/usr/lib/libnvidia-opencl.so.550.163.01";
inline const std::string kNeo = "/usr/lib/intel-opencl/libigdrcl.so";
inline const std::string kRocm = "/opt/rocm/lib/libamdocl64.so";

inline DeviceFile open_file(const std::string& path) { return {.path = path, .access = Access::granted, .mode = 0666}; }

// Debian with PoCL and this GPU. The driver, if one is named, is registered and lists nothing.
inline Snapshot machine_with(std::uint32_t vendor, std::uint32_t device, const std::string& module,
                             const std::string& library) {
  Snapshot snapshot = healthy_snapshot();
  snapshot.machine.distribution.id = "debian";
  Gpu gpu = {.address = kGpuAddress,
             .vendor_id = vendor,
             .device_id = device,
             .name = "Card",
             .kernel_driver = module,
             .unbound = module.empty()};
  if (module == "nvidia") {
    gpu.device_files = {open_file("/dev/nvidia0"), open_file("/dev/nvidiactl"), open_file("/dev/nvidia-uvm")};
  } else if (!module.empty()) {
    gpu.device_files = {open_file("/dev/dri/renderD128")};
  }
  if (module == "amdgpu") gpu.device_files.push_back(open_file("/dev/kfd"));
  snapshot.machine.gpus = {gpu};
  if (vendor == 0x10de) {
    snapshot.machine.kernel.modules = {
        {.name = "nvidia", .loaded = module == "nvidia", .version = module == "nvidia" ? "550.163.01" : ""}};
  }
  if (!library.empty()) {
    install_driver(snapshot, "gpu.icd", {.library = library});
    hide_driver(snapshot, library);
  }
  return snapshot;
}

inline Snapshot silent_nvidia(const std::string& module = "nvidia") {
  return machine_with(0x10de, 0x1c8c, module, kNvidia550);
}
inline Snapshot silent_intel(std::uint32_t device = 0x9a49) { return machine_with(0x8086, device, "i915", kNeo); }

inline DeviceFile& device_file_in(Snapshot& snapshot, std::size_t index = 0) {
  return snapshot.machine.gpus.back().device_files.at(index);
}

}  // namespace cldoctor::rules
