#include "rules/experiments.hpp"

namespace cldoctor::rules {
namespace {

TEST(LoaderFaults, WithoutALoaderNoRegistrationIsBlamed) {
  Snapshot snapshot = healthy_snapshot();
  hide_driver(snapshot, kPocl);
  snapshot.view.reset();
  snapshot.loader = {};
  snapshot.registrations.front().in_view = false;
  EXPECT_THAT(triggered("loader-missing", snapshot), Mentions("libOpenCL.so.1"));
  EXPECT_EQ(codes_of(snapshot), Strings{"loader-missing"});
}

TEST(LoaderFaults, ADeathThatNoDriverExplainsIsStillAnError) {
  Snapshot snapshot = healthy_snapshot();
  hide_driver(snapshot, kPocl);
  snapshot.view->death = Death{Ending::crashed, Stage::platforms, "SIGBUS"};
  EXPECT_THAT(triggered("driver-crashes", snapshot), Mentions("No driver could be blamed"));
}

Snapshot without_drivers() {
  Snapshot snapshot = healthy_snapshot();
  snapshot.registrations.clear();
  snapshot.drivers.clear();
  snapshot.view.emplace();
  return snapshot;
}

TEST(NoDevices, AdvisesACpuDriver) { EXPECT_THAT(triggered("no-devices", without_drivers()), Mentions("PoCL")); }

TEST(NoDevices, ASimulatorIsBroughtInOnlyWhereNothingElseWorks) {
  const std::string library = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
  const Platform platform = {
      .name = "Oclgrind", .library = library, .devices = {{.name = "Oclgrind Simulator", .works = true}}};
  for (Snapshot snapshot : {without_drivers(), healthy_snapshot()}) {
    const Severity expected = snapshot.drivers.empty() ? Severity::error : Severity::note;
    snapshot.drivers.push_back({.library = library, .path = library, .alone = ProbeResult{.platforms = {platform}}});
    EXPECT_EQ(triggered("icd-not-registered", snapshot).severity, expected);
    EXPECT_EQ(codes_of(snapshot), Strings{"icd-not-registered"});
  }
}

TEST(Listing, UntriedDevicesAreNoFault) {
  Snapshot snapshot = healthy_gpu_snapshot();
  snapshot.listed_only = true;
  for (Platform& platform : snapshot.view->platforms) platform.devices.front().works = false;
  EXPECT_EQ(codes_of(snapshot), Strings{});
}

}  // namespace
}  // namespace cldoctor::rules
