// A test for each assumption about LLVM's private parts.

#include "Compat/AllocationOrder.h"
#include "Compat/Allocator.h"
#include "Compat/AnalysisLoan.h"
#include "Compat/Assumptions.h"
#include "Compat/Host.h"
#include "Compat/LegacySchedule.h"
#include "Compat/MachineAnalyses.h"
#include "Compat/ObjectSize.h"
#include "Compat/PassArguments.h"
#include "Compat/Symbols.h"
#include "Compat/TakeOver.h"
#include "Harness.h"
#include "RegAlloc/MLGO/Tensors.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include <sys/mman.h>

using namespace llvm;
using namespace passport;
using testing::HasSubstr;

TEST(Compat, AcceptsThisHostAndKnowsThatLLVMIsNotCalling) {
  EXPECT_EQ(toString(compat::checkRelease()), "");
  // With static libraries, this program is the file that holds LLVM.
  EXPECT_EQ(compat::isCalledByLLVM(), !PASSPORT_LLVM_IS_SHARED);
}

TEST(Compat, LentPointersReachTheResultThroughLLVMsGetters) {
  EXPECT_EQ(toString(compat::checkLoans()), "");
  // Where a wrapper has an optional, its flag must read as set.
  alignas(64) char Storage[4096];
  std::memset(Storage, 1, sizeof(Storage));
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
  EXPECT_EQ(CountGreedy("i686", CodeGenOptLevel::Aggressive), 2);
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

TEST(Compat, ChecksGreedysSizeWithoutReadingIt) {
  auto Check = [](const void *Object) {
    return toString(
        compat::checkGreedySize(*static_cast<const RAGreedy *>(Object)));
  };
  void *Unreadable =
      mmap(nullptr, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT_THAT(Check(Unreadable), HasSubstr("lays out the greedy allocator"));
  munmap(Unreadable, 1 << 16);

  // Not a local variable: a sanitizer may keep those elsewhere.
  const void *Small = __builtin_frame_address(0);
  EXPECT_GT(compat::getRoomOnStack(Small), 0U);
  EXPECT_THAT(Check(Small), HasSubstr("lays out the greedy allocator"));
}

TEST(Compat, ScalesOnlyAPriorityThatHoldsTheSize) {
  constexpr unsigned Flags = 0xA3000000, Most = 0xFFFFFF;
  EXPECT_EQ(cantFail(compat::scalePriority(Flags | 100, 100, 2)), Flags | 200);
  EXPECT_EQ(cantFail(compat::scalePriority(Flags | Most, Most + 5, 2)),
            Flags | Most);
  // As if LLVM had only 20 bits for the size.
  EXPECT_THAT(
      toString(compat::scalePriority((Flags >> 4) | 100, 100, 2).takeError()),
      HasSubstr("lays out a live range's priority"));
}

namespace {
struct ProbeOrder {
  static constexpr StringLiteral Name = "probe-order";
  using Preserves = Analyses<AllAnalyses>;
  std::vector<std::string> *Said;

  bool run(MachineFunction &MF, VirtRegMap &VRM, LiveRegMatrix &Matrix) const {
    RegisterClassInfo Classes;
    Classes.runOnMachineFunction(MF);
    Register Reg = Register::index2VirtReg(0);
    compat::AllocationOrderCopy Order(Reg, Classes, VRM, Matrix);
    MCRegister Last = Classes.getOrder(MF.getRegInfo().getRegClass(Reg)).back();
    for (size_t Column : {Order.find(Last), Order.find(Last) + 1})
      Said->push_back(toString(Order.check(Column, Last)));
    return false;
  }
};

struct CountRuns final : ModulePass {
  static inline char ID;
  CountRuns() : ModulePass(ID) {}
  bool runOnModule(Module &) override { return ++Runs; }
  bool doFinalization(Module &) override { return ++Endings; }
  unsigned Runs = 0, Endings = 0;
};
} // namespace

TEST(Compat, NoticesAnotherAllocationOrder) {
  std::vector<std::string> Said;
  test::compile(Options(), [&](Registry &R) {
    R.addPass<ProbeOrder>(before("greedy", 2), &Said);
  });
  ASSERT_GE(Said.size(), 2U);
  EXPECT_EQ(Said[0], "");
  EXPECT_THAT(Said[1], HasSubstr("lays out the allocation order"));
}

TEST(Compat, TakesAScheduleOverUnlessTheHostLoopsOtherwise) {
  LLVMContext Ctx;
  Module M("", Ctx);
  legacy::PassManager PM;
  auto *Host = new CountRuns;
  PM.add(Host);
  PMDataManager &Manager = compat::managerOf(*Host);
  std::vector<Pass *> Taken;
  std::string Failure;
  cantFail(compat::takeOver(
      *Manager.getTopLevelManager(),
      [&](Module &, ArrayRef<Pass *> All) { Taken = All; },
      [&](Error E) { Failure = toString(std::move(E)); }));

  PM.run(M);
  EXPECT_THAT(Taken, testing::ElementsAre(Host));
  EXPECT_EQ(Host->Runs, 0U);
  EXPECT_EQ(Host->Endings, 1U);
  EXPECT_EQ(Failure, "");

  // What a host that had kept the schedule's length would run second.
  static_cast<ModulePass *>(compat::passesOf(Manager)[1])->runOnModule(M);
  EXPECT_THAT(Failure, HasSubstr("the legacy pass manager's loops"));
}
