// Results made up for the tests of this folder.
#pragma once

#include "launch/decision.hpp"

namespace cldoctor::launch {

// Builds a result, best device first. A driver's name is also its platform's.
struct MadeUp {
  Result result;

  // A driver is registered, and its devices are visible, if `visible` says so when it gets its first.
  MadeUp& add(const std::string& driver, const std::string& name, DeviceType type, bool visible = true,
              bool works = true, const std::string& hardware = "") {
    Snapshot& snapshot = result.snapshot;
    const std::string library = "/" + driver;
    if (!snapshot.driver(library)) {
      snapshot.drivers.push_back({.library = library,
                                  .path = library + ".1",
                                  .alone = ProbeResult{.platforms = {{.name = driver, .library = library}}}});
      if (visible) snapshot.registrations.push_back({.library = library, .in_view = true});
    }
    auto& devices = const_cast<Driver*>(snapshot.driver(library))->alone->platforms.front().devices;
    const Device details{
        .name = name, .type = type == DeviceType::cpu ? ClaimedType::cpu : ClaimedType::gpu, .works = works};
    result.devices.push_back({.id = driver + name + std::to_string(devices.size()),
                              .name = name,
                              .platform = driver,
                              .type = type,
                              .library = library,
                              .works = works,
                              .visible = visible,
                              .hardware = hardware.empty() ? driver + name + std::to_string(devices.size()) : hardware,
                              .index = static_cast<int>(devices.size()),
                              .details = details});
    devices.push_back(details);
    // The target's loader lists the worst platform first.
    snapshot.view.emplace();
    for (const Driver& one : snapshot.drivers) {
      if (snapshot.loads(one.library))
        snapshot.view->platforms.insert(snapshot.view->platforms.begin(), one.alone->platforms.front());
    }
    return *this;
  }
};

inline Strings names_in(const Plan& plan) {
  Strings names;
  for (const PlannedDevice& planned : plan.devices) names.push_back(planned.device.name);
  return names;
}

inline Need need_of(std::string_view text) { return parse_need(text).value(); }

}  // namespace cldoctor::launch
