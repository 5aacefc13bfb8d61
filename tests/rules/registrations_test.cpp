#include "rules/experiments.hpp"

namespace cldoctor::rules {
namespace {

Snapshot gpu_entry_with(Defect defect) {
  Snapshot snapshot = healthy_gpu_snapshot();
  hide_driver(snapshot, kNvidia);
  registration_in(snapshot, kNvidia).defects = {defect};
  return snapshot;
}

TEST(FaultyRegistrations, EachDefectHasItsCodeAndRegistersTheDriver) {
  for (const Finding& finding : {triggered("icd-malformed", gpu_entry_with(Defect::carriage_return)),
                                 triggered("icd-unreadable", gpu_entry_with(Defect::unreadable)),
                                 triggered("icd-disabled", gpu_entry_with(Defect::disabled)),
                                 triggered("library-not-found", gpu_entry_with(Defect::library_not_found)),
                                 triggered("library-wrong-arch", gpu_entry_with(Defect::wrong_architecture))}) {
    EXPECT_EQ(finding.severity, Severity::error) << finding.code;
    EXPECT_THAT(finding, Mentions("nvidia.icd"));
    EXPECT_TRUE(offers(finding, ActionKind::register_driver)) << finding.code;
  }
  EXPECT_EQ(codes_of(gpu_entry_with(Defect::quotes)), Strings{"icd-malformed"});
}

TEST(FaultyRegistrations, SaysWhichFileIsClosedOrGone) {
  Snapshot closed = gpu_entry_with(Defect::unreadable);
  Registration& entry = registration_in(closed, kNvidia);
  entry.culprit = entry.source;
  EXPECT_THAT(triggered("icd-unreadable", closed), Mentions("ordinary users may not read it."));
  entry.culprit = "/opt/nvidia";
  EXPECT_THAT(triggered("icd-unreadable", closed), Mentions("ordinary users may not read /opt/nvidia."));

  Snapshot gone = gpu_entry_with(Defect::library_not_found);
  registration_in(gone, kNvidia).named = "/opt/old/libnvidia-opencl.so.1";
  EXPECT_THAT(triggered("library-not-found", gone), Mentions("which does not exist"));
  registration_in(gone, kNvidia).named = "libnvidia-opencl.so.1";
  EXPECT_THAT(triggered("library-not-found", gone), Mentions("not found where programs look"));
}

TEST(FaultyRegistrations, ALeftoverForAbsentHardwareIsANoteAndABackupIsNothing) {
  Snapshot snapshot = healthy_gpu_snapshot();
  snapshot.registrations.push_back({.source = kVendors + "/amdocl64.icd",
                                    .named = "libamdocl64.so",
                                    .defects = {Defect::library_not_found},
                                    .in_view = true});
  EXPECT_EQ(triggered("library-not-found", snapshot).severity, Severity::note);

  snapshot.registrations.back() = {.source = kVendors + "/nvidia.icd.bak",
                                   .named = kNvidia,
                                   .library = kNvidia,
                                   .defects = {Defect::wrong_suffix},
                                   .in_view = true};
  EXPECT_EQ(codes_of(snapshot), Strings{});
}

TEST(FaultyRegistrations, AnEmptyFileIsBlamedForTheHangOfALoaderThatItStops) {
  Snapshot snapshot = healthy_snapshot();
  snapshot.registrations.push_back({.source = kVendors + "/empty.icd", .defects = {Defect::empty}, .in_view = true});
  EXPECT_EQ(triggered("icd-malformed", snapshot).severity, Severity::note);

  snapshot.loader.family = LoaderFamily::nvidia;
  hide_driver(snapshot, kPocl);
  snapshot.view->death = Death{Ending::hung, Stage::platforms};
  EXPECT_TRUE(offers(triggered("icd-malformed", snapshot), ActionKind::leave_out));
  EXPECT_EQ(codes_of(snapshot), Strings{"icd-malformed"});
}

TEST(UnseenDrivers, ADriverThatNothingNamesIsRegistered) {
  Snapshot snapshot = gpu_out_of_view();
  snapshot.registrations.pop_back();
  const Finding finding = triggered("icd-not-registered", snapshot);
  EXPECT_THAT(finding, Mentions("GTX 1050 Ti"));
  EXPECT_EQ(finding.remedy->actions, (Actions{{ActionKind::register_driver, "nvidia.icd", kNvidia}}));
}

TEST(UnseenDrivers, ASecondDriverForServedHardwareIsANote) {
  Snapshot snapshot = healthy_snapshot();
  Platform second = pocl_platform();
  second.library = "/opt/intel/libintelocl.so";
  snapshot.drivers.push_back(
      {.library = second.library, .path = second.library, .alone = ProbeResult{.platforms = {second}}});
  EXPECT_EQ(triggered("icd-not-registered", snapshot).severity, Severity::note);
}

TEST(UnseenDrivers, AnEnvironmentGetsALinkToTheSystemsFile) {
  Snapshot snapshot = gpu_out_of_view();
  snapshot.target.prefix = "/envs/science";
  snapshot.loader.folders = snapshot.loader.default_folders = {"/envs/science/etc/OpenCL/vendors"};
  const Finding finding = triggered("icd-not-visible", snapshot);
  EXPECT_THAT(finding,
              testing::AllOf(Mentions("/envs/science/etc/OpenCL/vendors"), Mentions(kVendors + "/nvidia.icd")));
}

TEST(UnseenDrivers, ALoaderThatWinsOverTheSystemsIsNamed) {
  Snapshot snapshot = gpu_out_of_view();
  snapshot.other_loaders = {snapshot.loader};
  snapshot.loader = {.family = LoaderFamily::ocl_icd,
                     .path = "/opt/sdk/libOpenCL.so.1",
                     .found_through = "LD_LIBRARY_PATH",
                     .default_folders = {"/opt/sdk/vendors"},
                     .folders = {"/opt/sdk/vendors"}};
  EXPECT_THAT(triggered("loader-shadowed", snapshot),
              testing::AllOf(Mentions("/opt/sdk/libOpenCL.so.1"), Mentions("LD_LIBRARY_PATH")));
}

TEST(UnseenDrivers, ARedirectionIsUnsetOnlyWhereThatLosesNothing) {
  Snapshot snapshot = gpu_out_of_view();
  snapshot.loader.folders = {"/opt/sdk/vendors"};
  snapshot.loader.redirected_by = "OCL_ICD_VENDORS";
  snapshot.target.variables = {{"OCL_ICD_VENDORS", "/opt/sdk/vendors/", "/etc/profile.d/sdk.sh:2"}};
  const Finding finding = triggered("env-hides-drivers", snapshot);
  EXPECT_THAT(finding, Mentions("sdk.sh:2"));
  EXPECT_TRUE(offers(finding, ActionKind::unset_variable));

  registration_in(snapshot, kPocl).source = "/opt/sdk/vendors/pocl.icd";
  EXPECT_TRUE(offers(triggered("env-hides-drivers", snapshot), ActionKind::register_driver));
}

TEST(UnseenDrivers, AnIgnoredVariableIsAnErrorOnlyWhereItLosesADevice) {
  Snapshot snapshot = gpu_out_of_view();
  snapshot.registrations.back().kind = RegistrationKind::variable;
  snapshot.registrations.back().source = "OCL_ICD_FILENAMES";
  snapshot.target.variables = {{"OCL_ICD_FILENAMES", "libnvidia-opencl.so.1"}};
  EXPECT_EQ(triggered("env-ignored", snapshot).severity, Severity::error);
  EXPECT_EQ(codes_of(snapshot), Strings{"env-ignored"});

  Snapshot harmless = healthy_gpu_snapshot();
  harmless.target.variables = snapshot.target.variables;
  EXPECT_EQ(triggered("env-ignored", harmless).severity, Severity::note);
}

TEST(IcdDuplicate, WarnsOnlyWhereTheLoaderListsTheDriverTwice) {
  Snapshot merged = healthy_gpu_snapshot();
  merged.registrations.push_back(merged.registrations.back());
  merged.registrations.back().source = kVendors + "/nvidia2.icd";
  Snapshot doubled = merged;
  doubled.view->platforms.push_back(nvidia_platform());
  const Finding finding = triggered("icd-duplicate", doubled, merged);
  EXPECT_EQ(finding.severity, Severity::warning);
  EXPECT_THAT(finding, Mentions("nvidia2.icd"));
}

}  // namespace
}  // namespace cldoctor::rules
