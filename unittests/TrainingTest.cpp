// The trainer's arithmetic, on problems whose answers are known.

#include "Model/ModelFiles.h"
#include "Train/Classifier.h"
#include "Train/Minimise.h"
#include "Train/PolicySearch.h"
#include "gmock/gmock.h"
#include <cmath>

using namespace llvm;
using namespace passport;

TEST(Search, FindsTheBottomOfANoisyBowl) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::mt19937_64 Random(1);
  auto Bowl = [](const Setting &S) {
    return ((S[0] - 2) * (S[0] - 2)) + ((S[5] + 1) * (S[5] + 1));
  };
  Setting Best = getFirstSetting();
  for (unsigned Round = 0; Round != 4; ++Round) {
    std::vector<Probe> Probes;
    while (Probes.size() != 1000) {
      Setting Change = drawChange(Random);
      double Noise = (double(Random() % 101) - 50) / 500;
      Probes.push_back(
          {Change, Bowl(applyChange(Best, Change)) - Bowl(Best) + Noise, 1});
    }
    Best = cantFail(improve(Best, Probes, /*Reach=*/1));
  }
  EXPECT_NEAR(Best[0], 2, 0.1);
  EXPECT_NEAR(Best[5], -1, 0.1);
  EXPECT_NEAR(Best[1], 0, 0.3);
}

TEST(Search, OffersTheHeuristicFirst) {
  Setting Best(getFirstSetting().size(), 1);
  Model M = makeModel(makeVariants(Best));
  for (unsigned Policy = 0; Policy != M.countPolicies(); ++Policy)
    EXPECT_EQ(M.isNeutral(Policy), Policy == 0) << Policy;
}

TEST(Classifier, AbstainsWhereItCannotTell) {
  // Policy 1 gains where the first feature is over 110. Elsewhere it mostly
  // gains too, but now and then loses much more. The second never varies.
  std::vector<Example> Examples;
  for (unsigned I = 0; I != 400; ++I) {
    unsigned Feature = 100 + (I / 20);
    bool Loses = Feature <= 110 && I % 4 == 0;
    Examples.push_back({{double(Feature), 7}, {0, Loses ? 8.0 : -1.0}});
  }
  Network Choice = cantFail(fitClassifier(Examples, 1e-4, /*Seed=*/1));
  EXPECT_EQ(Choice.findGreatest({103, 7}), 0U);
  EXPECT_EQ(Choice.findGreatest({117, 7}), 1U);
  EXPECT_EQ(Choice.findGreatest({117, -1000}), 1U);
}

TEST(ModelWriter, WritesWhatWasRead) {
  StringRef File = Model::getEmbeddedFile();
  EXPECT_EQ(serialise(cantFail(Model::parse(File))), File);
}

TEST(Minimise, ReportsWhatNLoptCouldNotDo) {
  auto Run = [](double Value, double Start) {
    auto Flat = [Value](ArrayRef<double>, MutableArrayRef<double>) {
      return Value;
    };
    return toString(minimise(Flat, {Start}, /*Bound=*/1, 10).takeError());
  };
  EXPECT_EQ(Run(3, 0), "");
  EXPECT_THAT(Run(3, /*Start=*/2), testing::HasSubstr("INVALID_ARGS"));
  EXPECT_THAT(Run(std::nan(""), 0), testing::HasSubstr("not finite"));
}
