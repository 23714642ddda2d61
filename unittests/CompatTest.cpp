// A test for each assumption about LLVM's private parts.

#include "Compat/Allocator.h"
#include "Compat/AnalysisLoan.h"
#include "Compat/Assumptions.h"
#include "Compat/LegacySchedule.h"
#include "Compat/MachineAnalyses.h"
#include "Compat/PassArguments.h"
#include "Compat/Symbols.h"
#include "Harness.h"
#include "RegAlloc/MLGO/Tensors.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace passport;
using testing::HasSubstr;

TEST(Compat, AcceptsThisLLVMOnly) {
  EXPECT_EQ(toString(compat::checkVersion()), "");
  EXPECT_THAT(toString(compat::checkVersion(LLVM_VERSION_MAJOR,
                                            LLVM_VERSION_MINOR, 99)),
              HasSubstr(".99; rebuild Passport"));
}

TEST(Compat, LentPointersReachTheResultThroughLLVMsGetters) {
  EXPECT_EQ(toString(compat::checkLoans()), "");
  alignas(64) char Storage[64] = {};
  ArrayRef<compat::LendableAnalysis> Rest = compat::getLendableAnalyses();
#define ANALYSIS(RESULT, NEW, WRAPPER, GETTER, MEMBER)                         \
  {                                                                            \
    WRAPPER Real;                                                              \
    void *Result = Storage;                                                    \
    auto *Lent =                                                               \
        static_cast<decltype(&Real)>(Rest.consume_front().Lend(Real, Result)); \
    EXPECT_EQ(static_cast<void *>(&Lent->GETTER()), Result) << #RESULT;        \
  }
#include "passport/detail/Analyses.def"
  EXPECT_TRUE(Rest.empty());
}

TEST(Compat, ReadsPassArgumentsBack) {
  EXPECT_EQ(toString(compat::checkPassArguments()), "");
  RegAllocFilterFunc None = [](const TargetRegisterInfo &,
                               const MachineRegisterInfo &,
                               Register) { return false; };
  using Owner = std::unique_ptr<Pass>;
  EXPECT_TRUE(
      compat::getGreedyFilter(*Owner(createGreedyRegisterAllocator(None))));
  EXPECT_FALSE(
      compat::getGreedyFilter(*Owner(createGreedyRegisterAllocator())));
  EXPECT_TRUE(
      compat::getFastFilter(*Owner(createFastRegisterAllocator(None, false))));
  EXPECT_FALSE(compat::getFastFilter(*Owner(createFastRegisterAllocator())));
}

TEST(Compat, ReadsPropertiesAndNames) {
  for (bool Last : {false, true}) {
    std::unique_ptr<Pass> P(createVirtRegRewriter(Last));
    EXPECT_EQ(compat::propertiesOf(static_cast<MachineFunctionPass &>(*P))
                  .Sets.hasNoVRegs(),
              Last);
  }
  EXPECT_TRUE(compat::freesMachineFunction(
      *std::unique_ptr<Pass>(createFreeMachineFunctionPass())));
}

TEST(Compat, ListsATargetsPasses) {
  auto CountGreedy = [](StringRef Name, CodeGenOptLevel Level) {
    return count(
        compat::listTargetPasses(*test::makeTarget(Name, Level), false),
        "greedy");
  };
  EXPECT_EQ(CountGreedy("x86_64", CodeGenOptLevel::Default), 2);
  EXPECT_EQ(CountGreedy("aarch64", CodeGenOptLevel::Default), 1);
  EXPECT_EQ(CountGreedy("x86_64", CodeGenOptLevel::None), 0);
}

TEST(Compat, PlantsRunnersOnlyInTheProvidersThatItKnows) {
  LLVMContext Ctx;
  std::vector<TensorSpec> Inputs = TensorFormat::forEviction().Inputs;
  auto Plant = [&] {
    return toString(
        compat::createMLEvictionProvider(Ctx, Inputs, nullptr).takeError());
  };
  EXPECT_EQ(Plant(), "");
  Inputs.pop_back();
  EXPECT_THAT(Plant(), HasSubstr("lays out the ML eviction advisor"));
  EXPECT_EQ(toString(compat::createMLPriorityProvider(nullptr).takeError()),
            "");
}

TEST(Compat, KnowsTheScoreAndTheCutoff) {
  EXPECT_EQ(toString(compat::checkRegAllocScore()), "");
  EXPECT_EQ(compat::getInterferenceCutoff(), 10U);
}

TEST(Compat, SetsACostOnlyInAGreedyAllocator) {
  std::vector<uint64_t> Stranger(1 << 13);
  const uint8_t Costs[] = {0};
  EXPECT_THAT(toString(compat::setCalleeSavedCost(
                  *reinterpret_cast<const RAGreedy *>(Stranger.data()), Costs,
                  BlockFrequency(1))),
              HasSubstr("lays out the greedy allocator"));
  EXPECT_THAT(Stranger, testing::Each(0));
}

TEST(Compat, NamesAKeyByItsAddress) {
  AnalysisKey *Key = ProviderAnalysis<Pipeline>::ID();
  EXPECT_TRUE(any_of(compat::findStaticMembers(Key, "Key"), [&](const auto &M) {
    return M.Address == Key &&
           M.Class == "passport::ProviderAnalysis<passport::Pipeline>";
  }));
}
