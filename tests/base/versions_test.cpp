#include "base/versions.hpp"

#include <gtest/gtest.h>

namespace cldoctor {

TEST(Versions, AreComparedByTheirNumbers) {
  EXPECT_TRUE(release_before("24.9.1", "24.35"));
  EXPECT_TRUE(release_before("1:22.43.24595.41-1", "24.35"));
  EXPECT_FALSE(release_before("24.35.30872.22-1~22.04", "24.35"));
  EXPECT_FALSE(release_before("6", "6.0"));
}

}  // namespace cldoctor
