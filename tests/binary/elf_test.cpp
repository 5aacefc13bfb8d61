#include "binary/elf.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "binary/elf_maker.hpp"

namespace cldoctor::binary {
namespace {

TEST(Elf, ReadsEitherWidthAndByteOrder) {
  for (const Architecture& architecture : {kX64, kX32, Architecture{64, 21, true}, Architecture{32, 8, true}}) {
    const std::string bytes =
        make_elf({architecture, "libacme.so.1", {"libc.so.6", "libz.so.1"}, "/a:/b", {}, "acme_start"});
    const Elf elf = Elf::parse(bytes).value();
    EXPECT_EQ(elf.architecture(), architecture);
    EXPECT_EQ(elf.soname(), "libacme.so.1");
    EXPECT_THAT(elf.needed(), testing::ElementsAre("libc.so.6", "libz.so.1"));
    EXPECT_EQ(elf.rpath(), "/a:/b");
    EXPECT_EQ(elf.runpath(), std::nullopt);
    EXPECT_TRUE(elf.exports("acme_start"));
    EXPECT_FALSE(elf.exports("acme"));
    EXPECT_FALSE(elf.is_truncated());
  }
}

TEST(Elf, RefusesWhatIsNotElf) {
  EXPECT_FALSE(Elf::parse(""));
  EXPECT_FALSE(Elf::parse("INPUT(libOpenCL.so.1)" + std::string(100, ' ')));
  EXPECT_FALSE(Elf::parse("\177ELF\3\1" + std::string(100, '\0')));
}

TEST(Elf, KnowsWhenItIsCutShort) {
  const std::string bytes = make_elf({.soname = "libacme.so.1"});
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    const auto elf = Elf::parse(std::string_view(bytes).substr(0, size));
    EXPECT_TRUE(!elf || size < 64 || elf->is_truncated()) << size;
  }
}

TEST(Elf, DescribesArchitectures) {
  EXPECT_EQ(describe(kX32), "32-bit x86");
  EXPECT_EQ(describe({64, 183}), "64-bit ARM");
  EXPECT_EQ(describe({64, 999}), "64-bit processor type 999");
}

}  // namespace
}  // namespace cldoctor::binary
