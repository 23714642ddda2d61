#include "passport/Tuning.h"
#include "Tune/Climb.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace passport;

TEST(Tuning, WritesBackAllThatItRead) {
  std::string Text =
      "format passport-tuning 3\n"
      "function \"f\" 0000000000000001/0000000000000001/0000000000000002 "
      "stock+no-cse 5/000000 900 600 counted\n"
      "llvm 22.1.8\n"
      "shard 1/2\n"
      "target x86_64-pc-linux-gnu\n";
  EXPECT_EQ(cantFail(Tuning::parse(Text)).print(), Text);
}

TEST(Climb, TakesALargeGainForATrifle) {
  Counts Stock{10000, 1000};
  Climb Search(Stock, Stock, /*Policies=*/1);
  EXPECT_TRUE(Search.isGain({6000, 1010}));
  EXPECT_TRUE(Search.isGain({10010, 500}));
  EXPECT_FALSE(Search.isGain({9000, 1500}));
  EXPECT_FALSE(Search.isGain({10000, 999}));
}

TEST(Climb, ProposesTheOldVariantFirstAndNoBarredLever) {
  Counts Stock{10000, 1000};
  Climb Search(Stock, Stock, /*Policies=*/4, /*Barred=*/2);
  Search.startFrom({3, 1 + 2 + 4});
  EXPECT_EQ(Search.propose().tie(), (Variant{3, 1 + 4}.tie()));
  for (int I = 0; I != 50; ++I)
    EXPECT_EQ(Search.propose().Levers & 2, 0U);
}
