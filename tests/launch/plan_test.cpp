#include <gtest/gtest.h>

#include "inject/plan_format.hpp"
#include "launch/machines.hpp"
#include "os/files.hpp"

namespace cldoctor::launch {

TEST(Plan, HasEachPieceOfHardwareOnceUnderItsUsualDriver) {
  const Result result = MadeUp()
                            .add("new", "Hidden", DeviceType::cpu, false, true, "cpu")
                            .add("old", "Usual", DeviceType::cpu, true, true, "cpu")
                            .result;
  EXPECT_EQ(names_in(make_plan(result, {})), Strings{"Usual"});
  EXPECT_EQ(names_in(make_plan(result, {}, {.kept = {result.devices[0].id}})), Strings{"Hidden"});
}

TEST(Plan, LeavesASimulatorOffUnlessNothingElseMeetsTheNeed) {
  const Result result =
      MadeUp().add("pocl", "CPU", DeviceType::cpu).add("grind", "Sim", DeviceType::simulator, false).result;
  EXPECT_EQ(names_in(make_plan(result, {})), Strings{"CPU"});
  EXPECT_EQ(names_in(make_plan(result, need_of("name=sim"))), Strings{"Sim"});
  EXPECT_EQ(names_in(make_plan(result, need_of("count>=2"))), (Strings{"CPU", "Sim"}));
  EXPECT_EQ(names_in(make_plan(result, need_of("count>=3"))), Strings{});
}

TEST(Plan, CountsABrokenTwinWhenItNamesADevice) {
  const Result result =
      MadeUp().add("a", "Twin", DeviceType::gpu, true, false).add("a", "Twin", DeviceType::gpu).result;
  EXPECT_TRUE(plan_text(make_plan(result, {})).starts_with("1;driver=/a.1;device=1,Twin;sum="));
}

TEST(Plan, IsWrittenAsTheStoredSample) {
  const auto device = [](const std::string& name) {
    return PlannedDevice{{.details = {.name = name}}, "/opt/acme 1/libacme.so"};
  };
  EXPECT_EQ(plan_text({.devices = {device("Big; fast"), device("Small")}}) + "\n",
            os::read_file(TESTS_FOLDER "/launch/samples/plan-1.txt").value());
}

TEST(Plan, RedirectsOnlyTheNamesOfLoaders) {
  for (const char* name : {"libOpenCL.so", "libOpenCL.so.1.0.0", "libOpenCL-a5a9c2e2.so.1"})
    EXPECT_TRUE(inject::is_loader_name(name)) << name;
  for (const char* name : {"libOpenCL-pixel.so", "libOpenCLLayer.so", "libOpenCL.sox", "libOpenCL-"})
    EXPECT_FALSE(inject::is_loader_name(name)) << name;
}

}  // namespace cldoctor::launch
