#include "passport/Model.h"
#include "RegAlloc/RangeFeatures.h"
#include "llvm/TargetParser/Triple.h"
#include "gmock/gmock.h"
#include <cmath>
#include <random>

using namespace llvm;
using namespace passport;

TEST(Network, ComputesItsLayers) {
  Network Net{{{{1, -2, -1, 1}, {0.5, 0}}, {{2, -3, 0, 0}, {-1, 0}}}, {0, 1}};
  // The hidden layer is (0, 1) after ReLU, and then (1.5, 0).
  EXPECT_EQ(Net.evaluate({0, 1}), -4);
  EXPECT_EQ(Net.findGreatest({0, 1}), 1U);
  EXPECT_EQ(Net.evaluate({3, 1}), 2);
  EXPECT_EQ(Net.findGreatest({3, 1}), 0U);
  EXPECT_FALSE(Net.isZero(0));
  EXPECT_TRUE(Net.isZero(1));
}

TEST(Network, KeepsItsFactorInRange) {
  auto Factor = [](float Weight, float A, float B) {
    return Network{{{{Weight, Weight}, {0}}}, {0, 1}}.getFactor({A, B});
  };
  EXPECT_EQ(Factor(0, 5, 5), 1);
  EXPECT_EQ(Factor(1, 1, 0.5), 3);
  EXPECT_EQ(Factor(-1, 1, 0.5), 0.375F);
  EXPECT_EQ(Factor(3e38F, 32, 32), 16);
  EXPECT_EQ(Factor(-3e38F, 32, 32), 0.0625F);
  EXPECT_EQ(Factor(3e38F, 32, -32), 1);
}

TEST(Features, TakeRoughLogarithms) {
  EXPECT_EQ(roughLog2(1), 0);
  EXPECT_EQ(roughLog2(8), 3);
  EXPECT_EQ(roughLog2(12), 3.5F);
  EXPECT_EQ(roughLog2(0), -32);
  EXPECT_EQ(roughLog2(HUGE_VALF), 32);
}

TEST(Model, EmbeddedIsForThreeTargets) {
  Model M = cantFail(Model::parse(Model::getEmbeddedFile()));
  EXPECT_TRUE(M.Eviction && M.Priority && M.Choice);
  for (const char *Name : {"x86_64-linux", "arm64-apple-ios", "riscv64"})
    EXPECT_TRUE(M.supports(Triple(Name))) << Name;
  EXPECT_FALSE(M.supports(Triple("i686-linux")));
}

TEST(Model, RefusesEveryTruncation) {
  StringRef File = Model::getEmbeddedFile();
  for (size_t Size = 0; Size != File.size(); ++Size)
    EXPECT_TRUE(errorToBool(Model::parse(File.take_front(Size)).takeError()))
        << Size;
}

TEST(Model, DamagedIsRefusedOnOneLineOrStillRuns) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::mt19937 Random(1);
  unsigned Ran = 0, Refused = 0;
  for (unsigned Round = 0; Round != 2000; ++Round) {
    std::string File = Model::getEmbeddedFile().str();
    File[Random() % File.size()] = char(Random());
    Expected<Model> M = Model::parse(File);
    if (!M) {
      EXPECT_THAT(toString(M.takeError()),
                  testing::Not(testing::HasSubstr("\n")));
      ++Refused;
      continue;
    }
    for (const std::optional<Network> &Net :
         {M->Eviction, M->Priority, M->Choice}) {
      if (!Net)
        continue;
      float Factor = Net->getFactor(std::vector<float>(Net->Inputs.size(), 1),
                                    M->countPolicies() - 1);
      EXPECT_TRUE(Factor >= 0.0625F && Factor <= 16);
      ++Ran;
    }
  }
  EXPECT_GT(Ran, 0U);
  EXPECT_GT(Refused, 0U);
}
