#include "launch/passed_over.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "launch/plan.hpp"
#include "select/match.hpp"

namespace cldoctor::launch {
namespace {

struct Absentee {
  std::string name;
  std::string reason;
  bool is_by_request = false;  // it works, and misses the need
};

Absentee absentee(const Result& result, const Need& need, const std::string& hardware, const std::string& name) {
  const DeviceReport* working = first(result.devices, [&](const DeviceReport& device) {
    return device.hardware == hardware && device.works && can_be_planned(result, device);
  });
  if (working && !select::meets(*working, need))
    return {working->name, join_with_and(select::lacks(*working, need)), true};
  if (working && !working->visible) return {working->name, "is hidden from the program or clashes with another driver"};
  if (working) return {working->name, "does not work beside the other drivers"};
  const bool is_listed =
      any(result.devices, [&](const DeviceReport& device) { return device.hardware == hardware && !device.works; });
  return {name, is_listed ? "does not work" : "cannot be used"};
}

std::vector<Absentee> absent_gpus(const Result& result, const Need& need, const DeviceReports& used) {
  const bool uses_gpu = used.front().type == DeviceType::gpu;
  Strings seen;
  for (const DeviceReport& device : used) seen.push_back(device.hardware);
  std::vector<Absentee> absent;
  const auto consider = [&](const std::string& hardware, const std::string& name, bool integrated) {
    if (has(seen, hardware)) return;
    seen.push_back(hardware);
    // Beside a discrete GPU, others are left out by design: by the need, by a batch system, or for being integrated.
    if (uses_gpu && (integrated || !used.front().integrated)) return;
    absent.push_back(absentee(result, need, hardware, name));
  };
  for (const DeviceReport& device : result.devices) {
    if (device.type == DeviceType::gpu) consider(device.hardware, device.name, device.integrated);
  }
  for (const Gpu& gpu : result.snapshot.machine.gpus) consider(gpu.address, gpu.name, gpu.integrated);
  return absent;
}

// A discrete GPU that failed its test is missed even beside another.
std::vector<Absentee> missed_gpus(const Result& result, const Need& need, const DeviceReports& used) {
  if (used.empty() || need.names("cpu")) return {};
  std::vector<Absentee> missed = absent_gpus(result, need, used);
  const DeviceReport* failed = first(result.devices, [&](const DeviceReport& device) {
    return device.type == DeviceType::gpu && !device.integrated && !device.works &&
           !any(result.devices,
                [&](const DeviceReport& other) { return other.works && other.hardware == device.hardware; });
  });
  if (missed.empty() && failed) missed.push_back({failed->name, "does not work"});
  return missed;
}

}  // namespace

std::string passed_over_notice(const Result& result, const Need& need, const DeviceReports& used) {
  const std::vector<Absentee> missed = missed_gpus(result, need, used);
  if (missed.empty()) return "";
  Strings phrases;
  for (const Absentee& gpu : missed) add_once(phrases, fmt::format("{}, which {}", gpu.name, gpu.reason));
  return fmt::format("Passing over the GPU {}. The best device left is {}{}.{}", join(phrases, ", and "),
                     used.front().type == DeviceType::cpu ? "the CPU " : "", used.front().name,
                     misses_faulty_gpu(result, need, used) ? " `cldoctor` says why." : "");
}

bool misses_faulty_gpu(const Result& result, const Need& need, const DeviceReports& used) {
  return any(missed_gpus(result, need, used), [](const Absentee& gpu) { return !gpu.is_by_request; });
}

}  // namespace cldoctor::launch
