// Work on one function. It needs live analyses, so each case loops inside a
// pass before the allocator, on the module's first function.

#include "Micro.h"
#include "RegAlloc/FunctionFeatures.h"
#include "RegAlloc/RangeFeatures.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;
using namespace passport;
using benchmark::DoNotOptimize;
using benchmark::State;

namespace {

struct Subject {
  MachineFunction &MF;
  LiveIntervals &LIS;
  const VirtRegMap &VRM;
  const MachineBlockFrequencyInfo &Frequencies;
};

using Case = void (*)(State &, const Subject &);

struct RunOnce {
  static constexpr StringLiteral Name = "run-once";
  static constexpr bool Mandatory = true;
  State *Pending;
  Case Body;

  bool run(MachineFunction &MF, LiveIntervals &LIS, const VirtRegMap &VRM,
           const MachineBlockFrequencyInfo &Frequencies) {
    if (Pending)
      Body(*std::exchange(Pending, nullptr), {MF, LIS, VRM, Frequencies});
    return false;
  }
};

struct Provided {};

} // namespace

/// Every feature of one range, and the linear network that asks for them.
static void measureRanges(State &S, const Subject &Of) {
  const MachineRegisterInfo &MRI = Of.MF.getRegInfo();
  std::vector<const LiveInterval *> Ranges;
  for (unsigned I : seq(MRI.getNumVirtRegs()))
    if (Register Reg = Register::index2VirtReg(I); !MRI.reg_nodbg_empty(Reg))
      Ranges.push_back(&Of.LIS.getInterval(Reg));
  if (Ranges.empty())
    return S.SkipWithError("the first function has no live ranges");
  RegisterClassInfo Classes;
  Classes.runOnMachineFunction(Of.MF);
  Network Net =
      micro::makeNetwork({unsigned(getRangeFeatureNames().size()), 1});
  RangeJudge Judge(Net, /*Policy=*/0, Of.LIS, Of.VRM, Classes);
  while (S.KeepRunningBatch(int64_t(Ranges.size())))
    for (const LiveInterval *Range : Ranges)
      DoNotOptimize(Judge.getFactor(*Range, /*IsCandidate=*/false));
  S.counters["ranges"] = double(Ranges.size());
}

static void measureWhole(State &S, const Subject &Of) {
  for ([[maybe_unused]] auto Iteration : S)
    DoNotOptimize(measureFunction(Of.MF, Of.LIS, Of.Frequencies));
  S.counters["instructions"] = Of.MF.getInstructionCount();
}

static std::shared_ptr<ProviderSlot<Provided>> makeSlot() {
  return std::make_shared<ProviderSlot<Provided>>(
      [](Module &) { return std::make_unique<Provided>(); });
}

static void lookUpInWrapper(State &S, const Subject &Of) {
  ProviderWrapperPass<Provided> Wrapper(makeSlot());
  for ([[maybe_unused]] auto Iteration : S)
    DoNotOptimize(Wrapper.getProvider(Of.MF));
}

/// A function's first look-up makes a result; later ones find it.
template <bool IsFirst>
static void lookUpInManager(State &S, const Subject &Of) {
  MachineFunctionAnalysisManager AM;
  AM.registerPass([] { return PassInstrumentationAnalysis(); });
  AM.registerPass([] { return ProviderAnalysis<Provided>(makeSlot()); });
  for ([[maybe_unused]] auto Iteration : S) {
    DoNotOptimize(AM.getResult<ProviderAnalysis<Provided>>(Of.MF).Provider);
    if (IsFirst)
      AM.clearAnalysis<ProviderAnalysis<Provided>>(Of.MF);
  }
}

void micro::addFunctionCases(const char *Path) {
  auto Add = [Path](const char *Name, Case Body) {
    benchmark::RegisterBenchmark(Name, [=](State &S) {
      compile(Path, Options(), [&](Registry &R) {
        R.addPass<RunOnce>(before("greedy"), &S, Body);
      });
    });
  };
  Add("features/range", measureRanges);
  Add("features/function", measureWhole);
  Add("provider/legacy", lookUpInWrapper);
  Add("provider/new/first", lookUpInManager<true>);
  Add("provider/new/again", lookUpInManager<false>);
}
