#include "base/text.hpp"

#include <gtest/gtest.h>

namespace cldoctor {
namespace {

TEST(Text, SplitKeepsEmptyPieces) {
  EXPECT_EQ(split(":a::", ':'), (Strings{"", "a", "", ""}));
  EXPECT_EQ(split("", ':'), Strings{});
}

TEST(Text, ShellWordsAreQuotedOnlyWhereTheyMustBe) {
  EXPECT_EQ(shell_quote("/usr/lib/a.so"), "/usr/lib/a.so");
  EXPECT_EQ(shell_quote("it's $HOME"), R"('it'\''s $HOME')");
  EXPECT_EQ(shell_quote(""), "''");
}

TEST(Text, PathsOfEitherSystemAreSplitOnAnySystem) {
  EXPECT_EQ(file_name(R"(C:\Windows\OpenCL.dll)"), "OpenCL.dll");
  EXPECT_EQ(file_name(R"(/odd\name)"), R"(odd\name)");
  EXPECT_EQ(parent_folder("/etc"), "/");
  EXPECT_EQ(join_path(R"(C:\envs)", "etc/OpenCL"), R"(C:\envs\etc\OpenCL)");
  EXPECT_TRUE(is_inside("/opt/rocm/lib", "/opt/rocm/"));
  EXPECT_FALSE(is_inside("/opt/rocm-5/lib", "/opt/rocm"));
}

}  // namespace
}  // namespace cldoctor
