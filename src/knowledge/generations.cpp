// The first row that names a device decides. Ranges may span ids that were never used.
#include "knowledge/gpus.hpp"

namespace cldoctor::knowledge {

const std::vector<Generation>& generations() {
  // clang-format off
  static const std::vector<Generation> rows = {
      // NVIDIA: the chip's name in pci.ids.
      {.vendor = kNvidia, .name = "Tesla",
       .devices = {{0x0190, 0x019f}, {0x0400, 0x043f}, {0x05e0, 0x06bf}, {0x06e0, 0x06ff}, {0x0840, 0x08bf},
                   {0x0a20, 0x0a7f}, {0x0ca0, 0x0cbf}, {0x10c0, 0x10df}},
       .families = {"nvidia"}, .package = "nvidia-340", .module = "nvidia", .dropped_in = "341"},
      {.vendor = kNvidia, .name = "Fermi",
       .devices = {{0x06c0, 0x06df}, {0x0dc0, 0x0e3f}, {0x0f00, 0x0f1f}, {0x1040, 0x109f}, {0x1140, 0x1140},
                   {0x1200, 0x125f}},
       .families = {"nvidia", "rusticl"}, .package = "nvidia-390", .module = "nvidia", .dropped_in = "391"},
      {.vendor = kNvidia, .name = "Kepler",
       .devices = {{0x0fc0, 0x103f}, {0x1180, 0x11ff}, {0x1280, 0x12bf}},
       .families = {"nvidia", "rusticl"}, .package = "nvidia-470", .module = "nvidia", .dropped_in = "480"},
      {.vendor = kNvidia, .name = "Maxwell",
       .devices = {{0x1340, 0x143f}, {0x1617, 0x1667}, {0x174d, 0x17ff}},
       .families = {"nvidia", "rusticl"}, .package = "nvidia-580", .module = "nvidia", .dropped_in = "590"},
      {.vendor = kNvidia, .name = "Pascal",
       .devices = {{0x15f0, 0x15ff}, {0x1b00, 0x1d7f}},
       .families = {"nvidia", "rusticl"}, .package = "nvidia-580", .module = "nvidia", .dropped_in = "590"},
      {.vendor = kNvidia, .name = "Volta",
       .devices = {{0x1d80, 0x1dff}},
       .families = {"nvidia", "rusticl"}, .package = "nvidia-580", .module = "nvidia", .dropped_in = "590"},
      {.vendor = kNvidia, .name = "GeForce 7 or older", .devices = {{0x0001, 0x07ff}}, .module = "nouveau"},
      {.vendor = kNvidia, .name = "Turing or later",
       .families = {"nvidia", "rusticl"}, .package = "nvidia", .module = "nvidia"},

      // AMD: the id lists of Linux's radeon and amdgpu drivers.
      {.vendor = kAmd, .name = "Radeon HD 4000 or older",
       .devices = {{0x3150, 0x5e4f}, {0x7100, 0x72ff}, {0x791e, 0x796f}, {0x9400, 0x9616}, {0x9710, 0x9715}},
       .module = "radeon"},
      {.vendor = kAmd, .name = "TeraScale",
       .devices = {{0x6700, 0x677f}, {0x6840, 0x6859}, {0x6880, 0x68ff}, {0x9640, 0x964f}, {0x9802, 0x980a},
                   {0x9900, 0x99a4}},
       .families = {"rusticl", "clover"}, .package = "mesa", .module = "radeon", .rusticl = "r600"},
      {.vendor = kAmd, .name = "GCN 1 or 2 (gfx6, gfx7)",
       .devices = {{0x1304, 0x131d}, {0x6600, 0x666f}, {0x6780, 0x67be}, {0x6800, 0x683f}, {0x9830, 0x985f}},
       .families = {"amd", "rusticl", "clover"}, .package = "mesa", .module = "radeon", .dropped_in = "2.0",
       .kept_by = "orca"},
      {.vendor = kAmd, .name = "Fiji or Polaris (gfx8)",
       .devices = {{0x67c0, 0x67ff}, {0x6900, 0x699f}, {0x6fdf, 0x6fdf}, {0x7300, 0x730f}, {0x9870, 0x98e4}},
       .families = {"amd", "rusticl", "clover"}, .package = "mesa", .module = "amdgpu", .dropped_in = "6.0",
       .kept_by = "orca", .opt_in = "ROC_ENABLE_PRE_VEGA=1"},
      {.vendor = kAmd, .name = "Vega or later",
       .families = {"amd", "rusticl", "clover"}, .package = "rocm", .module = "amdgpu"},

      // Intel: Linux's include/drm/intel/pciids.h, and what intel/compute-runtime accepts.
      {.vendor = kIntel, .name = "Sandy Bridge or older",
       .devices = {{0x0042, 0x0126}, {0x1132, 0x1240}, {0x2562, 0x2e93}, {0x3577, 0x358e}, {0x4100, 0x410f},
                   {0x7120, 0x712a}, {0x8108, 0x8182}, {0xa001, 0xa012}},
       .module = "i915"},
      {.vendor = kIntel, .name = "Ivy Bridge or Bay Trail (Gen7)",
       .devices = {{0x0152, 0x0176}, {0x0f30, 0x0f33}},
       .families = {"beignet"}, .package = "beignet", .module = "i915"},
      {.vendor = kIntel, .name = "Haswell (Gen7.5)",
       .devices = {{0x0402, 0x042e}, {0x0a02, 0x0a2e}, {0x0c02, 0x0c2e}, {0x0d02, 0x0d36}},
       .families = {"beignet"}, .package = "beignet", .module = "i915"},
      {.vendor = kIntel, .name = "Braswell (Gen8)",
       .devices = {{0x22b0, 0x22b3}},
       .families = {"beignet", "rusticl"}, .package = "beignet", .module = "i915"},
      {.vendor = kIntel, .name = "Broadwell (Gen8)",
       .devices = {{0x1602, 0x163e}},
       .families = {"intel-gpu", "beignet", "rusticl"}, .package = "intel-legacy1", .module = "i915",
       .dropped_in = "24.35", .kept_by = "legacy1"},
      {.vendor = kIntel, .name = "Skylake to Comet Lake (Gen9)",
       .devices = {{0x0a84, 0x0a84}, {0x1902, 0x193d}, {0x1a84, 0x1a85}, {0x3184, 0x3185}, {0x3e90, 0x3ea9},
                   {0x5902, 0x593b}, {0x5a84, 0x5a85}, {0x87c0, 0x87ca}, {0x9b21, 0x9bf6}},
       .families = {"intel-gpu", "beignet", "rusticl"}, .package = "intel-legacy1", .module = "i915",
       .dropped_in = "24.35", .kept_by = "legacy1"},
      {.vendor = kIntel, .name = "Cannon Lake (Gen10)", .devices = {{0x5a40, 0x5a5c}}, .module = "i915"},
      {.vendor = kIntel, .name = "Ice, Elkhart or Jasper Lake (Gen11)",
       .devices = {{0x4541, 0x4571}, {0x4e51, 0x4e71}, {0x8a50, 0x8a71}, {0x9840, 0x9841}},
       .families = {"intel-gpu", "rusticl"}, .package = "intel-legacy1", .module = "i915",
       .dropped_in = "24.35", .kept_by = "legacy1"},
      {.vendor = kIntel, .name = "Xe2 or later",
       .devices = {{0x6420, 0x64b0}, {0xb080, 0xb0b0}, {0xe202, 0xe223}, {0xfd80, 0xfd81}},
       .families = {"intel-gpu", "rusticl"}, .package = "intel-gpu", .module = "xe"},
      {.vendor = kIntel, .name = "Gen12 or later",
       .families = {"intel-gpu", "rusticl"}, .package = "intel-gpu", .module = "i915"},
  };
  // clang-format on
  return rows;
}

}  // namespace cldoctor::knowledge
