#include "diagnose/narrow.hpp"

#include <gtest/gtest.h>

#include "base/lists.hpp"

namespace cldoctor::diagnose {
namespace {

Strings numbered_items(int count) {
  Strings items;
  for (int i = 0; i < count; ++i) items.push_back(std::to_string(i));
  return items;
}

TEST(Narrow, FindsEverySetOfCulpritsInOrder) {
  const Strings items = numbered_items(6);
  for (unsigned mask = 1; mask < 64; ++mask) {
    Strings culprits;
    for (unsigned i = 0; i < 6; ++i) {
      if ((mask >> i & 1U) != 0) culprits.push_back(items[i]);
    }
    const auto holds = [&](const Strings& some) {
      return all(culprits, [&](const auto& one) { return has(some, one); });
    };
    EXPECT_EQ(narrow(items, holds), culprits);
  }
}

TEST(Narrow, AsksAboutOneCulpritLogarithmicallyOften) {
  int questions = 0;
  EXPECT_EQ(narrow(numbered_items(1024), [&](const Strings& some) { return ++questions > 0 && has(some, "700"); }),
            Strings{"700"});
  EXPECT_LE(questions, 11);
}

}  // namespace
}  // namespace cldoctor::diagnose
