#include "rules/experiments.hpp"

namespace cldoctor::rules {
namespace {

TEST(VariableFaults, AHidingVariableGetsAdviceAlone) {
  Snapshot snapshot = gpu_driver_gives({});
  Platform listed = nvidia_platform();
  listed.devices.front().works = false;
  snapshot.target.variables = {{"CUDA_VISIBLE_DEVICES", ""}};
  driver_in(snapshot, kNvidia).attempts = {{Idea::unhide_devices,
                                            {{.kind = ActionKind::unset_variable, .name = "CUDA_VISIBLE_DEVICES"}},
                                            {.platforms = {listed}}}};
  EXPECT_TRUE(triggered("env-hides-devices", snapshot).remedy->actions.empty());
  EXPECT_EQ(codes_of(snapshot), Strings{"env-hides-devices"});
}

TEST(VariableFaults, ChoosingOneGpuOfTwoIsNoFault) {
  Snapshot snapshot = healthy_gpu_snapshot();
  snapshot.target.variables = {{"CUDA_VISIBLE_DEVICES", "0"}};
  const Snapshot one_gpu = snapshot;
  snapshot.machine.gpus.push_back(snapshot.machine.gpus.front());
  snapshot.machine.gpus.back().address = "0000:02:00.0";
  EXPECT_EQ(triggered("env-hides-devices", snapshot, one_gpu).severity, Severity::note);
  EXPECT_EQ(codes_of(snapshot), Strings{"env-hides-devices"});
}

TEST(VariableFaults, AForcingVariableIsAWarningUnlessItIsOff) {
  Snapshot off = healthy_gpu_snapshot();
  off.target.variables = {{"IGC_EnableDPEmulation", "0"}};
  Snapshot on = off;
  on.target.variables.front().value = "1";
  EXPECT_EQ(triggered("env-risky", on, off).severity, Severity::warning);
}

}  // namespace
}  // namespace cldoctor::rules
