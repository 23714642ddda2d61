#include "Porter/Edits.h"
#include "gtest/gtest.h"

using namespace passport::porter;

TEST(Edits, MayNestAndMayNotOverlap) {
  Edits E("one two three");
  E.replace({0, 7}, "both");
  E.replace({4, 7}, "2");
  EXPECT_EQ(E.findOverlap(), std::nullopt);
  E.replace({5, 13}, "rest");
  EXPECT_EQ(E.findOverlap(), 5U);
}
