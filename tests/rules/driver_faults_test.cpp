#include "rules/experiments.hpp"

namespace cldoctor::rules {
namespace {

TEST(DriverFaults, ACrashNamesItsStageAndLeavesTheDriverOut) {
  const Snapshot snapshot = gpu_driver_gives({.death = Death{Ending::threw, Stage::platforms, "unsigned long"}});
  const Finding finding = triggered("driver-crashes", snapshot);
  EXPECT_THAT(finding, testing::AllOf(Mentions("while it starts"), Mentions("unsigned long"), Mentions("nvidia.icd")));
  EXPECT_TRUE(offers(finding, ActionKind::leave_out));
  EXPECT_EQ(codes_of(snapshot), Strings{"driver-crashes"});
}

TEST(DriverFaults, OneFailureDoesNotLeaveADriverOut) {
  Snapshot snapshot = gpu_driver_gives({.death = Death{Ending::hung, Stage::devices}});
  driver_in(snapshot, kNvidia).failed_twice = false;
  const Finding finding = triggered("driver-hangs", snapshot);
  EXPECT_THAT(finding, Mentions("20 seconds"));
  EXPECT_FALSE(offers(finding, ActionKind::leave_out));
}

TEST(DriverFaults, AnErrorInPlaceOfAListIsNamed) {
  const Snapshot snapshot = gpu_driver_gives({.platforms = {{.library = kNvidia, .devices_error = -6}}});
  EXPECT_THAT(triggered("driver-errors", snapshot), Mentions("CL_OUT_OF_HOST_MEMORY"));
}

TEST(DriverFaults, MissingFilesComeBeforeTheCrashThatTheyCause) {
  Snapshot snapshot = gpu_driver_gives({.death = Death{Ending::crashed, Stage::platforms, "SIGSEGV"}});
  driver_in(snapshot, kNvidia).package = Package{"dpkg", "nvidia-opencl-icd", "535", {"/usr/lib/builtins.bin"}};
  EXPECT_THAT(triggered("driver-files-missing", snapshot), Mentions("builtins.bin"));
  EXPECT_EQ(codes_of(snapshot), Strings{"driver-files-missing"});
}

TEST(DriverFaults, ALibraryThatIsNowhereGetsAdviceAlone) {
  Snapshot snapshot = gpu_driver_gives({});
  driver_in(snapshot, kNvidia).missing_libraries = {{"libcuda.so.1", kNvidia}};
  const Finding finding = triggered("dependency-missing", snapshot);
  EXPECT_THAT(finding, Mentions("libcuda.so.1"));
  EXPECT_TRUE(finding.remedy->actions.empty());
}

TEST(DriverFaults, ADriverForAbsentHardwareIsANoteEvenIfItCannotLoad) {
  Snapshot snapshot = gpu_driver_gives({});
  snapshot.machine.gpus.clear();
  EXPECT_EQ(triggered("driver-idle", snapshot).severity, Severity::note);

  driver_in(snapshot, kNvidia).missing_libraries = {{"libcuda.so.1", kNvidia}};
  EXPECT_EQ(triggered("dependency-missing", snapshot).severity, Severity::note);
}

TEST(DeviceFaults, AContextThatFailsQuotesTheAnswer) {
  const Snapshot snapshot = gpu_driver_gives(gpu_failing({Stage::context, "clCreateContext", -6}));
  EXPECT_THAT(triggered("context-fails", snapshot), Mentions("clCreateContext answered CL_OUT_OF_HOST_MEMORY"));
}

TEST(DeviceFaults, ABusyDeviceIsNeverLeftOut) {
  const Snapshot snapshot = gpu_driver_gives(gpu_failing({Stage::context, "clCreateContext", -2}));
  EXPECT_TRUE(triggered("device-busy", snapshot).remedy->actions.empty());
}

TEST(DeviceFaults, ABuildThatFailsQuotesItsLog) {
  const Snapshot snapshot =
      gpu_driver_gives(gpu_failing({Stage::build, "clBuildProgram", -11, "'opencl-c.h' file not found"}));
  EXPECT_THAT(triggered("build-fails", snapshot), Mentions("opencl-c.h"));
}

TEST(DeviceFaults, AnAbortForWantOfALinkerIsABuildFault) {
  ProbeResult result = gpu_failing({Stage::run});
  result.death = Death{Ending::crashed, Stage::run, "SIGABRT", kNvidia};
  result.output = "Final linking of kernel k failed.";
  EXPECT_THAT(triggered("build-fails", gpu_driver_gives(result)), Mentions("linker"));
}

TEST(DeviceFaults, WrongNumbersLeaveTheDriverOutUnlessItHasASoundDevice) {
  ProbeResult result = gpu_failing({.stage = Stage::compare, .detail = "it gave 0 where 7 is right"});
  EXPECT_TRUE(offers(triggered("wrong-results", gpu_driver_gives(result)), ActionKind::leave_out));

  result.platforms.front().devices.push_back(nvidia_platform().devices.front());
  result.platforms.front().devices.back().pci_address = "0000:02:00.0";
  EXPECT_FALSE(offers(triggered("wrong-results", gpu_driver_gives(result)), ActionKind::leave_out));
}

TEST(DriversClash, KeepsTheDriverWithTheBetterDevice) {
  Snapshot snapshot = healthy_gpu_snapshot();
  hide_driver(snapshot, kPocl);
  hide_driver(snapshot, kNvidia);
  snapshot.view->death = Death{Ending::crashed, Stage::platforms, "SIGABRT"};
  snapshot.clashes = {{{kPocl, kNvidia}, *snapshot.view}};
  const Finding finding = triggered("drivers-clash", snapshot);
  EXPECT_THAT(finding, testing::AllOf(Mentions(kPocl), Mentions(kNvidia)));
  EXPECT_EQ(finding.library, kPocl);
}

}  // namespace
}  // namespace cldoctor::rules
