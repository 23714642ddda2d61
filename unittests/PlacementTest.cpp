#include "NewPM/Placement.h"
#include "Compat/Release.h"
#include "Harness.h"
#include "NewPM/TwinTable.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace passport;

static Step pass(StringRef Name, SmallVector<unsigned, 4> Uses = {},
                 Step::Kind Is = Step::Kind::FunctionPass) {
  Step S;
  S.Name = Name;
  S.Is = Is;
  S.Sees = Uses;
  S.Uses = std::move(Uses);
  return S;
}

static Step analysis(StringRef Name) {
  Step S = pass(Name);
  S.IsAnalysis = S.PreservesAll = true;
  return S;
}

/// A letter for each step: Native, Adapted or Skipped.
static std::string sides(const Plan &Steps, const PipelineOptions &Opts = {},
                         FunctionTraits Traits = {}) {
  std::string Letters;
  for (const Placement &P : place(Steps, Opts, Traits))
    Letters += "NAS"[unsigned(P.On)];
  return Letters;
}

TEST(Placement, FollowsTheTableUnlessForced) {
  Plan Steps = {pass("greedy"), pass("machine-combiner"), pass("verify"),
                pass("simplifycfg")};
  EXPECT_EQ(sides(Steps), "NAAA");
  PipelineOptions Opts;
  Opts.Native = {"all"};
  EXPECT_EQ(sides(Steps, Opts), "NANA");
  Opts.Legacy = {"greedy"};
  EXPECT_EQ(sides(Steps, Opts), "AANA");
}

TEST(Placement, LeavesGatesToLegacyPasses) {
  if (!compat::HasCheckedPasses)
    GTEST_SKIP() << "without shortcuts, no twin is trusted with a gate";
  Plan Steps = {pass("greedy"), pass("twoaddressinstruction"),
                pass("machine-cse"), pass("gc-lowering")};
  EXPECT_EQ(sides(Steps, {}, {/*OptNone=*/true, false, false}), "NNAN");
  EXPECT_EQ(sides(Steps, {}, {false, /*HasCollector=*/true, false}), "NNNA");
  EXPECT_EQ(sides(Steps, {}, {false, false, /*IsBisected=*/true}), "NAAN");
}

TEST(Placement, KeepsAnUnsharedAnalysisOnOneSide) {
  EXPECT_EQ(sides({analysis("scalar-evolution"), pass("slsr", {0})}), "SN");
  EXPECT_EQ(sides({analysis("scalar-evolution"), pass("slsr", {0}),
                   pass("nary-reassociate", {0})}),
            "AAA");
  EXPECT_EQ(sides({analysis("aa"), pass("sink", {0}), pass("other", {0})}),
            "ANA");
}

TEST(Placement, KeepsTheStackProtectorWithItsSelector) {
  Plan Steps = {pass("stack-protector"),
                pass("x86-isel", {0}, Step::Kind::MachinePass)};
  PipelineOptions Opts;
  EXPECT_EQ(sides(Steps, Opts), "AA");
  Opts.Native = {"all"};
  EXPECT_EQ(sides({Steps[0], pass("aarch64-isel", {0})}, Opts), "AA");
  Opts.Native = {"x86-isel"};
  EXPECT_EQ(sides(Steps, Opts), "NN");
  Opts.Legacy = {"stack-protector"};
  EXPECT_EQ(sides(Steps, Opts), "AN");
}

TEST(Twins, AreSortedAndHeldBackForAReason) {
  for (const Twin &T : getTwins()) {
    EXPECT_EQ(findTwin(T.Name), &T) << T.Name.str();
    EXPECT_FALSE(T.has(Twin::CannotBeMade) && T.HeldBack.empty())
        << T.Name.str();
  }
}

TEST(Twins, AreKnownToSomeTarget) {
  std::vector<std::unique_ptr<TargetMachine>> Targets;
  for (StringRef Name : {"x86_64", "riscv64", "amdgcn-amd-amdhsa", "nvptx64",
                         "spirv64", "aarch64", "arm", "bpf", "lanai", "msp430"})
    if (!Targets.emplace_back(test::makeTarget(Name)))
      GTEST_SKIP() << "this LLVM lacks " << Name.str();
  for (const Twin &T : getTwins()) {
    auto Parses = [&](const std::unique_ptr<TargetMachine> &TM) {
      ModulePassManager PM;
      return !errorToBool(PassBuilder(TM.get()).parsePassPipeline(
          PM, T.Text.empty() ? T.Name : T.Text));
    };
    EXPECT_TRUE(T.has(Twin::CannotBeMade) || any_of(Targets, Parses))
        << T.Name.str();
  }
}
