#include "passport/Tuning.h"
#include "Judge/CountJudge.h"
#include "Tune/Finalists.h"
#include "Tuning/Climb.h"
#include "Tuning/Levers.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace passport;

TEST(Tuning, WritesBackAllThatItRead) {
  std::string Text =
      "format passport-tuning 5\n"
      "function \"f\" 0000000000000001/0000000000000001/0000000000000002 "
      "stock+no-cse 5/000000 900 600 counted\n"
      "function \"g\" 0000000000000001/0000000000000001/0000000000000002 "
      "stock+weights 5/000000 900 600 counted "
      "branches=00000000000000ab:0,18446744073709551615\n"
      "llvm 22.1.8\n"
      "shard 1/2\n"
      "target x86_64-pc-linux-gnu\n";
  EXPECT_EQ(cantFail(Tuning::parse(Text)).print(), Text);
}

TEST(CountJudge, TakesALargeGainForATrifle) {
  Cost Stock{10000, 1000};
  EXPECT_TRUE(isCountedGain(Stock, Stock, {6000, 1010}));
  EXPECT_TRUE(isCountedGain(Stock, Stock, {10010, 500}));
  EXPECT_FALSE(isCountedGain(Stock, Stock, {9000, 1500}));
  EXPECT_FALSE(isCountedGain(Stock, Stock, {10000, 999}));
  EXPECT_FALSE(isCountedGain(Stock, /*Again=*/{10300, 1000}, {9500, 1000}));
}

TEST(Finalists, TimeCountsOnlyWhereItsControlSupportsIt) {
  auto Judge = [](Estimate Tuned, Estimate Control) {
    tool::TimedChoice Choice = tool::judgeTime(1, Tuned, Control);
    return std::pair(Choice.Verdict.substr(0, 6), Choice.Kept == 1U);
  };
  using Result = std::pair<std::string, bool>;
  Estimate Fast{0.95, 0.94, 0.96}, Slow{1.05, 1.04, 1.06};
  Estimate Steady{1, 0.99, 1.01}, Noisy{1, 0.93, 1.07};
  EXPECT_EQ(Judge(Fast, Steady), Result("faster", true));
  EXPECT_EQ(Judge(Slow, Steady), Result("slower", false));
  EXPECT_EQ(Judge({0.98, 0.95, 1.001}, Steady), Result("no gai", true));
  EXPECT_EQ(Judge(Fast, Noisy), Result("no gai", true));
  EXPECT_EQ(Judge(Fast, {1.02, 1.01, 1.03}), Result("no gai", true));
  EXPECT_EQ(Judge(Slow, {1.02, 1.01, 1.03}), Result("slower", false));
  EXPECT_EQ(Judge(Slow, Noisy), Result("no gai", true));
}

TEST(Climb, GoesOnFromItsBestStartThoughStockCostsLess) {
  Climb Search({100, 0}, /*Policies=*/3, /*Barred=*/16);
  Search.startAt({1, 1});
  Search.startAt({1, 1 + 2 + 16});
  Search.openWith({{0, 8}, {0, 4}});
  Search.passOver(8);
  auto Try = [&](double Count) {
    Variant Next = Search.propose().value_or(Variant());
    Search.learn(Next, {Count, 0});
    return Next.tie();
  };
  EXPECT_EQ(Try(120), (Variant{1, 1}.tie()));
  EXPECT_EQ(Try(110), (Variant{1, 1 + 2}.tie()));
  EXPECT_TRUE(Search.getWinner().first.isStock());
  EXPECT_EQ(Try(90), (Variant{1, 1 + 2 + 4}.tie()));
}

TEST(Climb, TriesTheLeversOfASpoiltStartOneByOne) {
  Climb Search({100, 0}, /*Policies=*/3, /*Barred=*/0);
  Search.startAt({0, 2 + 8});
  Search.openWith(Variant{1, 0});
  for (Variant Wanted : {Variant{0, 2 + 8}, {0, 2}, {0, 8}, {1, 0}})
    EXPECT_EQ(Search.propose(), Wanted);
}

TEST(Climb, ProposesTheOldVariantFirstAndNoBarredLever) {
  Climb Search({10000, 1000}, /*Policies=*/4, /*Barred=*/2);
  Search.openWith(Variant{3, 1 + 2 + 4});
  EXPECT_EQ(Search.propose().value_or(Variant()).tie(),
            (Variant{3, 1 + 4}.tie()));
  for (int I = 0; I != 50; ++I)
    EXPECT_EQ(Search.propose().value_or(Variant()).Levers & 2, 0U);
}

TEST(Climb, CombinesWhatWinsUnderAnyJudge) {
  Climbs All;
  All.try_emplace("free", Cost{100, 0}, 3, ~LeverSet(0x3FF));
  All.try_emplace("barred", Cost{100, 0}, 3, getEveryLever());
  All.try_emplace("doubted", Cost{100, 0}, 3, 0, [](Cost) { return false; });
  unsigned Rounds = 0;
  auto Invented = [&](const Assignment &Round) -> Expected<Measurement> {
    ++Rounds;
    Measurement Got;
    // A wrong build teaches nothing, however good its figures.
    Got.Fault = Round.at("free").Levers & 16 ? "wrong" : "";
    for (const auto &[Name, V] : Round)
      Got.Functions[Name].Code =
          100.0 - (V.Levers & (1 + 4 + 16)) + (V.Levers & 2) - (V.Policy == 2);
    return Got;
  };
  cantFail(climb(All, Invented, [&] { return Rounds < 15; }));
  Assignment Winners = getWinners(All);
  EXPECT_EQ(Winners.size(), 2U);
  EXPECT_EQ(Winners["free"].tie(), (Variant{2, 1 + 4}.tie()));
  EXPECT_EQ(Winners["barred"].tie(), (Variant{2, 0}.tie()));
}

TEST(Climb, OpensWithMovesOnTheBestSoFar) {
  Climb Search({100, 0}, /*Policies=*/3, /*Barred=*/8);
  Search.openWith({{1, 1 + 2}, {0, 8}, {0, 4}, {2, 1}});
  auto Try = [&](double Bytes) {
    Variant Next = Search.propose().value_or(Variant());
    Search.learn(Next, {Bytes, 0});
    return Next.tie();
  };
  EXPECT_EQ(Try(90), (Variant{1, 1 + 2}.tie()));
  EXPECT_EQ(Try(95), (Variant{1, 1 + 2 + 4}.tie()));
  EXPECT_EQ(Try(80), (Variant{2, 2}.tie()));
}

#ifdef PASSPORT_ASSERTIONS
TEST(Climb, AssertsThatNoBarredLeverWasPulled) {
  Climb Search({1, 1}, /*Policies=*/1, /*Barred=*/2);
  EXPECT_DEATH(Search.learn({0, 2}, {}), "a barred lever");
}
#endif
