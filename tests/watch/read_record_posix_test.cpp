#include "watch/read_record.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <memory>
#include <random>

#include "opencl/functions.hpp"
#include "os/files.hpp"

namespace cldoctor::watch {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

LibraryHistory history_of(const Strings& entries) {
  std::string log;
  for (const std::string& entry : entries) log += entry + '\0';
  return read_library_log(log, "/bin/solver", "/home/user");
}

TEST(LibraryLog, TellsTheProgramsLibrariesFromThoseThatADriverBrought) {
  const LibraryHistory history = history_of({"o", "olib/libstdc++.so.6", "slibOpenCL.so.1", "w", "l/lib/libOpenCL.so.1",
                                             "slibacme.so", "w/lib/libOpenCL.so.1", "d/lib/libacme.so", "slibLLVM.so",
                                             "w/lib/libacme.so", "o/lib/libLLVM.so", "f", "o/lib/liblater.so"});
  EXPECT_THAT(history.earlier, ElementsAre("/home/user/lib/libstdc++.so.6", "/lib/libOpenCL.so.1"));
  EXPECT_THAT(history.loader_users, ElementsAre("/bin/solver"));
  EXPECT_THAT(history.drivers, ElementsAre("/lib/libacme.so"));
  EXPECT_THAT(history.failed_opens, IsEmpty());
}

TEST(LibraryLog, ADriverThatLacksALibraryIsDropped) {
  const LibraryHistory history =
      history_of({"slibplugin.so", "w", "l/lib/libOpenCL.so.1", "f", "d/lib/libacme.so", "slibgone.so",
                  "w/lib/libacme.so", "t/usr/lib/libgone.so", "c/lib/libacme.so", "slibown.so", "w"});
  EXPECT_THAT(history.dropped_drivers, ElementsAre("/lib/libacme.so"));
  EXPECT_THAT(history.failed_opens, ElementsAre(Field(&FailedOpen::name, "libgone.so")));
}

TEST(LibraryLog, AFileThatWasLoadedUnderAnotherNameIsNotMissing) {
  const os::ScratchFolder folder;
  const std::string loader = folder.path() + "/libOpenCL.so.1";
  const std::string link = folder.path() + "/libOpenCL.so";
  const Strings entries = {"l" + loader, "slibOpenCL.so", "w", "t" + link};
  ASSERT_TRUE(os::write_file(loader, ""));
  EXPECT_THAT(history_of(entries).failed_opens, ElementsAre(Field(&FailedOpen::name, "libOpenCL.so")));
  ASSERT_TRUE(os::make_link(link, loader));
  EXPECT_THAT(history_of(entries).failed_opens, IsEmpty());
}

TEST(Record, ADeviceThatClaimsEveryTypeIsNoGpu) {
  const auto place = std::make_unique<record::Process>();
  place->devices.count = 2;
  place->devices.items[0].type = CL_DEVICE_TYPE_GPU;
  place->devices.items[1].type = CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR;
  EXPECT_THAT(read_process(*place).process.devices, ElementsAre(Field(&WatchedDevice::type, ClaimedType::gpu),
                                                                Field(&WatchedDevice::type, ClaimedType::other)));
}

TEST(Record, APlaceThatTheProgramScribbledOnIsReadWithinItsBounds) {
  const auto place = std::make_unique<record::Process>();
  std::memset(place.get(), 0xff, sizeof *place);
  const WatchedProcess full = read_process(*place).process;
  EXPECT_EQ(full.program.size(), sizeof place->program);
  EXPECT_EQ(full.calls.size(), std::size(place->calls.items));

  std::mt19937 random(1);
  auto* bytes = reinterpret_cast<unsigned char*>(place.get());
  for (std::size_t i = 0; i < sizeof *place; ++i) bytes[i] = static_cast<unsigned char>(random());
  EXPECT_EQ(read_process(*place).process.devices.size(), std::size(place->devices.items));
  EXPECT_EQ(call_in_progress(*place, place->activities[0]).platform, -1);
}

}  // namespace
}  // namespace cldoctor::watch
