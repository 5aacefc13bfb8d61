#include "probe/describe.hpp"

#include <fmt/format.h>

#include <array>

#include "base/lists.hpp"
#include "probe/device_type.hpp"

namespace cldoctor::probe {
namespace {

// Vendors' queries, which not every release of the headers names.
constexpr cl_device_info kNvidiaPciBus = 0x4008;
constexpr cl_device_info kNvidiaPciSlot = 0x4009;
constexpr cl_device_info kNvidiaPciDomain = 0x400A;
constexpr cl_device_info kAmdTopology = 0x4037;
constexpr cl_device_info kAmdBoardName = 0x4038;
constexpr cl_device_info kPciBusInfo = 0x410F;
constexpr cl_device_info kDeviceUuid = 0x106A;

struct AmdTopology {
  cl_uint type;  // 1: PCI Express
  std::array<cl_uchar, 17> unused;
  cl_uchar bus, device, function;
};

class DeviceQueries {
 public:
  DeviceQueries(const Api& api, cl_device_id id) : api_(api), id_(id), extensions_(words(text(CL_DEVICE_EXTENSIONS))) {}

  const Strings& extensions() const { return extensions_; }
  bool offers(const char* extension) const { return has(extensions_, extension); }

  std::string text(cl_device_info name) const {
    return std::string(trim(query_text([&](std::size_t room, void* out, std::size_t* size) {
      return api_.clGetDeviceInfo(id_, name, room, out, size);
    })));
  }

  template <class T>
  std::optional<T> value(cl_device_info name) const {
    T answer{};
    if (api_.clGetDeviceInfo(id_, name, sizeof answer, &answer, nullptr) != CL_SUCCESS) return std::nullopt;
    return answer;
  }

 private:
  const Api& api_;
  cl_device_id id_;
  Strings extensions_;
};

std::string format_pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

std::string pci_address_of(const DeviceQueries& ask) {
  if (ask.offers("cl_khr_pci_bus_info")) {
    if (const auto at = ask.value<std::array<cl_uint, 4>>(kPciBusInfo)) {
      return format_pci_address((*at)[0], (*at)[1], (*at)[2], (*at)[3]);
    }
  }
  if (ask.offers("cl_nv_device_attribute_query")) {
    const auto bus = ask.value<cl_uint>(kNvidiaPciBus);
    const auto slot = ask.value<cl_uint>(kNvidiaPciSlot);
    const cl_uint domain = ask.value<cl_uint>(kNvidiaPciDomain).value_or(0);
    if (bus && slot) return format_pci_address(domain, *bus, *slot >> 3U, *slot & 7U);
  }
  if (ask.offers("cl_amd_device_attribute_query")) {
    const auto at = ask.value<AmdTopology>(kAmdTopology);
    if (at && at->type == 1) return format_pci_address(0, at->bus, at->device, at->function);
  }
  return "";
}

std::string uuid_of(const DeviceQueries& ask) {
  if (!ask.offers("cl_khr_device_uuid")) return "";
  const auto bytes = ask.value<std::array<cl_uchar, 16>>(kDeviceUuid);
  if (!bytes || all(*bytes, [](cl_uchar byte) { return byte == 0; })) return "";
  std::string text;
  for (std::size_t i = 0; i < bytes->size(); ++i) {
    text += fmt::format("{}{:02x}", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", (*bytes)[i]);
  }
  return text;
}

}  // namespace

Platform describe_platform(const OpenPlatform& platform) {
  const auto text = [&](cl_platform_info name) {
    return query_text([&](std::size_t room, void* out, std::size_t* size) {
      return platform.api.clGetPlatformInfo(platform.id, name, room, out, size);
    });
  };
  return {.name = text(CL_PLATFORM_NAME),
          .vendor = text(CL_PLATFORM_VENDOR),
          .version = text(CL_PLATFORM_VERSION),
          .declares_icd = has(words(text(CL_PLATFORM_EXTENSIONS)), "cl_khr_icd")};
}

Device describe_device(const Api& api, cl_device_id id) {
  const DeviceQueries ask(api, id);
  return {.name = ask.text(CL_DEVICE_NAME),
          .board_name = ask.offers("cl_amd_device_attribute_query") ? ask.text(kAmdBoardName) : "",
          .vendor = ask.text(CL_DEVICE_VENDOR),
          .vendor_id = ask.value<cl_uint>(CL_DEVICE_VENDOR_ID).value_or(0),
          .type = claimed_type(ask.value<cl_device_type>(CL_DEVICE_TYPE).value_or(0)),
          .version = ask.text(CL_DEVICE_VERSION),
          .driver_version = ask.text(CL_DRIVER_VERSION),
          .extensions = join(ask.extensions(), " "),
          .pci_address = pci_address_of(ask),
          .uuid = uuid_of(ask),
          .memory_bytes = ask.value<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE).value_or(0),
          .compute_units = ask.value<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS).value_or(0),
          .clock_mhz = ask.value<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY).value_or(0),
          .fp64 = ask.offers("cl_khr_fp64"),
          .fp16 = ask.offers("cl_khr_fp16"),
          .images = ask.value<cl_bool>(CL_DEVICE_IMAGE_SUPPORT).value_or(CL_FALSE) != CL_FALSE,
          .available = ask.value<cl_bool>(CL_DEVICE_AVAILABLE).value_or(CL_TRUE) != CL_FALSE,
          .shares_host_memory = ask.value<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY).value_or(CL_FALSE) != CL_FALSE};
}

}  // namespace cldoctor::probe
