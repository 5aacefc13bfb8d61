// Settings that make a driver do what the GPU was not built for. We never try or apply them.
#pragma once

#include <array>
#include <string_view>

namespace cldoctor::knowledge {

struct RiskyVariable {
  std::string_view name;
  std::string_view effect;  // completes "NAME ..."
  bool emulates_fp64;       // the device works without it, so our own kernels run without it
};

inline constexpr std::array<RiskyVariable, 4> kRiskyVariables = {{
    {"HSA_OVERRIDE_GFX_VERSION", "makes AMD's driver treat the GPU as another model", false},
    {"OverrideDefaultFP64Settings", "makes Intel's driver claim double precision that the GPU may lack", true},
    {"IGC_EnableDPEmulation", "makes Intel's compiler imitate double precision in software", true},
    {"NEO_FP64_EMULATION", "makes Intel's driver imitate double precision in software", true},
}};

}  // namespace cldoctor::knowledge
