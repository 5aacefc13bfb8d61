#include "info/labels.hpp"

#include <cctype>
#include <utility>

#include "base/lists.hpp"
#include "base/text.hpp"

namespace cldoctor::info {
namespace {

using Wording = std::pair<std::string_view, std::string_view>;

// People search clinfo's plain output for these, so they are spelled as it spells them.
constexpr Wording kFamiliarLabels[] = {
    {"CL_PLATFORM_NAME", "Platform Name"},
    {"CL_PLATFORM_VENDOR", "Platform Vendor"},
    {"CL_PLATFORM_VERSION", "Platform Version"},
    {"CL_PLATFORM_PROFILE", "Platform Profile"},
    {"CL_PLATFORM_EXTENSIONS", "Platform Extensions"},
    {"CL_DEVICE_NAME", "Device Name"},
    {"CL_DEVICE_VENDOR", "Device Vendor"},
    {"CL_DEVICE_VENDOR_ID", "Device Vendor ID"},
    {"CL_DEVICE_VERSION", "Device Version"},
    {"CL_DRIVER_VERSION", "Driver Version"},
    {"CL_DEVICE_OPENCL_C_VERSION", "Device OpenCL C Version"},
    {"CL_DEVICE_TYPE", "Device Type"},
    {"CL_DEVICE_PROFILE", "Device Profile"},
    {"CL_DEVICE_AVAILABLE", "Device Available"},
    {"CL_DEVICE_BOARD_NAME_AMD", "Device Board Name (AMD)"},
    {"CL_DEVICE_MAX_MEM_ALLOC_SIZE", "Max memory allocation"},
    {"CL_DEVICE_EXTENSIONS", "Device Extensions"},
};

constexpr Wording kSpelledOut[] = {
    {"MEM", "memory"},
    {"NUM", "number of"},
    {"ARGS", "arguments"},
    {"FP", "floating-point"},
    {"ADDR", "address"},
    {"EXEC", "execution"},
    {"ALIGN", "alignment"},
    {"OPENCL", "OpenCL"},
    {"OCL", "OpenCL"},
    {"CXX", "C++"},
    {"ICDL", "ICD loader"},
    {"IMAGE2D", "2D image"},
    {"IMAGE3D", "3D image"},
    {"DENORM", "denormals"},
    {"ILS", "ILs"},
    {"EUS", "EUs"},
    {"NAN", "and NaN"},
    {"INF", "infinity"},
    {"ME", "motion estimation"},
};

constexpr std::string_view kInitialisms[] = {
    "AVC", "C",  "CPU", "DMA", "DP4A", "DPAS", "FD",  "FMA", "GFXIP", "GPU",  "ICD",  "ID",  "IL",   "IP",
    "L1",  "L2", "L3",  "L4",  "LUID", "NUMA", "P2P", "PCI", "PCIE",  "SIMD", "SPIR", "SVM", "UUID", "YUV"};

constexpr std::string_view kVendorSuffixes[] = {"KHR", "EXT", "NV", "AMD", "INTEL", "ARM", "QCOM", "ALTERA"};

std::string in_plain_words(Strings parts) {
  for (std::string& part : parts) {
    const Wording* wording = first(kSpelledOut, [&](const Wording& row) { return row.first == part; });
    if (wording) {
      part = wording->second;
    } else if (!has(kInitialisms, part)) {
      part = lower(part);
    }
  }
  return join(parts, " ");
}

Strings parts_after(std::string_view stem, std::string_view name) {
  return split(name.substr(name.starts_with(stem) ? stem.size() : std::string_view("CL_").size()), '_');
}

}  // namespace

std::string property_label(std::string_view name) {
  if (const Wording* known = first(kFamiliarLabels, [&](const Wording& row) { return row.first == name; })) {
    return std::string(known->second);
  }
  Strings parts = parts_after("CL_DEVICE_", name);
  if (has(kVendorSuffixes, parts.back())) {
    const std::string vendor = parts.back();
    parts.pop_back();
    return property_label("CL_" + join(parts, "_")) + " (" + vendor + ")";
  }
  std::string label = in_plain_words(parts);
  label[0] = static_cast<char>(std::toupper(label[0]));
  return label;
}

std::string constant_label(std::string_view name, const opencl::Vocabulary& vocabulary) {
  if (!name.starts_with("CL_")) return std::string(name);
  Strings parts = parts_after(vocabulary.stem, name);
  if (has(kVendorSuffixes, parts.back())) parts.pop_back();
  return in_plain_words(parts);
}

}  // namespace cldoctor::info
