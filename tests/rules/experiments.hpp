// Results of experiments, for the tests of the rules about drivers.
#pragma once

#include "rules/snapshots.hpp"

namespace cldoctor::rules {

// The healthy GPU machine, whose GPU driver gives this instead, in the view and twice alone.
inline Snapshot gpu_driver_gives(const ProbeResult& result) {
  Snapshot snapshot = healthy_gpu_snapshot();
  Driver& driver = hide_driver(snapshot, kNvidia);
  driver.alone = result;
  driver.failed_twice = true;
  snapshot.view->death = result.death;
  for (const Platform& platform : result.platforms) snapshot.view->platforms.push_back(platform);
  if (result.death) driver_in(snapshot, kPocl).alone = ProbeResult{.platforms = {pocl_platform()}};
  return snapshot;
}

inline ProbeResult gpu_failing(const Failure& failure) {
  Platform platform = nvidia_platform();
  platform.devices.front().works = false;
  platform.devices.front().failure = failure;
  return {.platforms = {platform}};
}

// The GPU's driver gives `before`, and works once the actions are applied.
inline Snapshot gpu_cured_by(const ProbeResult& before, Idea idea, const Actions& actions) {
  Snapshot snapshot = gpu_driver_gives(before);
  driver_in(snapshot, kNvidia).attempts = {{idea, actions, {.platforms = {nvidia_platform()}}, true}};
  return snapshot;
}

// The GPU's driver works alone, and the target does not load it. The registration is still in the list.
inline Snapshot gpu_out_of_view() {
  Snapshot snapshot = healthy_gpu_snapshot();
  hide_driver(snapshot, kNvidia);
  registration_in(snapshot, kNvidia).in_view = false;
  return snapshot;
}

inline bool offers(const Finding& finding, ActionKind kind) {
  return finding.remedy && std::any_of(finding.remedy->actions.begin(), finding.remedy->actions.end(),
                                       [&](const Action& action) { return action.kind == kind; });
}

}  // namespace cldoctor::rules
