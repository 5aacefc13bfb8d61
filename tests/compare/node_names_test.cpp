#include "compare/node_names.hpp"

#include <gmock/gmock.h>

#include <random>

namespace cldoctor::compare {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAreArray;

TEST(NodeNames, ExpandAsSlurmAndClusterShellDo) {
  EXPECT_THAT(*expand_nodes("gpu[08-10,3],login"), ElementsAre("gpu08", "gpu09", "gpu10", "gpu3", "login"));
  EXPECT_THAT(*expand_nodes("r[1-2]n[9-10].x"), ElementsAre("r1n9.x", "r1n10.x", "r2n9.x", "r2n10.x"));
  EXPECT_THAT(*expand_nodes(" a, b\r\nn[1 - 2, 1] a,"), ElementsAre("a", "b", "n1", "n2"));
}

TEST(NodeNames, BadListsSayWhy) {
  EXPECT_THAT(expand_nodes("n[1-").error(), HasSubstr("never closed"));
  EXPECT_THAT(expand_nodes("n[9-1]").error(), HasSubstr("backwards"));
  EXPECT_THAT(expand_nodes(" , ").error(), HasSubstr("empty"));
  for (const char* pattern : {"n[]", "n[a-c]", "n[1,]", "n[99999999999999999999]"}) {
    EXPECT_THAT(expand_nodes(pattern).error(), HasSubstr("only numbers")) << pattern;
  }
  for (const char* pattern : {"n[1-999999999999]", "n[1-999][1-999]"}) {
    EXPECT_THAT(expand_nodes(pattern).error(), HasSubstr("more than")) << pattern;
  }
  for (const char* pattern : {"n]", "$(id)", "-oX", "a/b", "..", "@all"}) {
    EXPECT_THAT(expand_nodes(pattern).error(), HasSubstr("not a host name")) << pattern;
  }
}

TEST(NodeNames, Fold) {
  EXPECT_EQ(fold_nodes({"gpu03", "gpu01", "login", "gpu02", "gpu10", "cpu1"}), "cpu1,gpu[01-03,10],login");
  EXPECT_EQ(fold_nodes({"n10", "n9", "n8"}), "n[8-10]");
  EXPECT_EQ(fold_nodes({"n1.site2.org", "n2.site2.org"}), "n[1-2].site2.org");
  EXPECT_EQ(fold_nodes({"127.0.0.2", "127.0.0.3"}), "127.0.0.[2-3]");
}

TEST(NodeNames, FoldingLosesNothing) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    Strings names = *expand_nodes("n[0-12,00-12,098-101],n,r[1-2]n[1-3]-ib");
    std::erase_if(names, [&](const std::string&) { return random() % 3 == 0; });
    EXPECT_THAT(*expand_nodes(fold_nodes(names)), UnorderedElementsAreArray(names));
  }
}

}  // namespace
}  // namespace cldoctor::compare
