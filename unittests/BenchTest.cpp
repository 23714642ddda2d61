#include "Bench/Summary.h"
#include "gtest/gtest.h"

using namespace passport;
using namespace passport::bench;

/// The numbers from \p Count down to 1.
static std::vector<double> countDown(unsigned Count) {
  std::vector<double> Samples;
  for (; Count; --Count)
    Samples.push_back(Count);
  return Samples;
}

namespace {

TEST(Bench, IntervalHasTheRanksOfTheSignTest) {
  EXPECT_FALSE(estimateMedian(countDown(MinSamples - 1)));
  for (auto [Count, Rank] :
       {std::pair(6, 1), {9, 2}, {20, 6}, {31, 10}, {100, 40}, {2000, 956}}) {
    Estimate E = estimateMedian(countDown(Count)).value_or(Estimate());
    EXPECT_EQ(E.Median, (Count + 1) / 2.0);
    EXPECT_EQ(E.Low, Rank);
    EXPECT_EQ(E.High, Count + 1 - Rank);
  }
}

TEST(Bench, GainNeedsAnIntervalThatExcludesOne) {
  auto Judge = [](std::vector<double> Seconds, std::string Mismatch = "") {
    Ran Stock, Own;
    Stock.Seconds = {1, 2, 3, 4, 5, 6};
    Own.Seconds = std::move(Seconds);
    Own.Mismatch = std::move(Mismatch);
    std::optional<Estimate> Time = summariseRuns(Stock, Own).Time;
    return Time ? Time->getVerdict() : "none";
  };
  EXPECT_EQ(Judge({0.9, 1.9, 2.9, 3.9, 4.9, 5.9}), "faster");
  EXPECT_EQ(Judge({0.5, 1.0, 1.5, 2.0, 2.5, 6.0}), "unclear");
  EXPECT_EQ(Judge({1.1, 2.1, 3.1, 4.1, 5.1, 6.1}), "slower");
  EXPECT_EQ(Judge({0.9, 1.9, 2.9, 3.9, 4.9, 5.9}, "it crashed"), "none");
}

TEST(Bench, FunctionOfTwoModulesCountsOnce) {
  Results All;
  All.Units.resize(2);
  All.Outcomes.resize(2);
  All.Outcomes[0].Modules = {{{{"shared", 8, 1, 1}, {"own", 1, 1, 1}}},
                             {{{"shared", 8, 1, 1}, {"own", 2, 0, 0}}}};
  All.Outcomes[1].Modules = {{{{"shared", 2, 0, 0}, {"own", 1, 1, 1}}},
                             {{{"shared", 2, 0, 0}, {"own", 9, 3, 3}}}};
  CodeSummary S = summariseCode(All, All.Outcomes[1]);
  EXPECT_DOUBLE_EQ(S.Score.value_or(0), 0.5);
  EXPECT_EQ(S.Functions, 3U);
  EXPECT_EQ(S.Better, 1U);
  EXPECT_EQ(S.Worse, 1U);
  EXPECT_EQ(S.Spills, 4U);
}

} // namespace
