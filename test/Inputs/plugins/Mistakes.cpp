// Each scenario is a port with one mistake in it, or with -right, the same port
// without it:
//
//   passport check --plugin=libMistakes.so in.ll -- -scenario=stale-tree

#include "Common.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using passport::after;
using passport::Analyses;
using passport::Registry;
using MFAnalyses = MachineFunctionAnalysisManager;

static cl::opt<std::string> Scenario("scenario");
static cl::opt<bool> Right("right");

static bool realign(MachineFunction &MF) {
  MF.back().setAlignment(Align(128));
  return true;
}

static bool splitEntry(MachineFunction &MF) {
  // Physical registers are live only up to the copies of the arguments.
  MachineBasicBlock &Entry = MF.front();
  auto Other = find_if_not(Entry, std::mem_fn(&MachineInstr::isCopy));
  Entry.splitAt(Other == Entry.begin() ? *Other : *std::prev(Other),
                /*UpdateLiveIns=*/false);
  return true;
}

static MachineInstr &addKill(MachineFunction &MF) {
  return *BuildMI(MF.front(), MF.front().begin(), DebugLoc(),
                  MF.getSubtarget().getInstrInfo()->get(TargetOpcode::KILL));
}

namespace {

// Declared passes. Each is instantiated right and wrong.

template <bool IsRight> struct Splitter {
  static constexpr StringLiteral Name = "splitter";
  using Preserves =
      std::conditional_t<IsRight, Analyses<>, Analyses<MachineDominatorTree>>;
  bool run(MachineFunction &MF) { return splitEntry(MF); }
};

struct Inserter {
  static constexpr StringLiteral Name = "inserter";
  using Preserves = Analyses<CFGAnalyses, SlotIndexes, LiveIntervals>;
  bool run(MachineFunction &MF, LiveIntervals &LIS) {
    MachineInstr &MI = addKill(MF);
    if (Right)
      LIS.InsertMachineInstrInMaps(MI);
    return true;
  }
};

struct Length {
  static constexpr StringLiteral Name = "length";
  unsigned Instructions;

  static Length compute(MachineFunction &MF) {
    return {MF.getInstructionCount()};
  }
  bool operator==(const Length &Other) const {
    return Instructions == Other.Instructions;
  }
};

struct Lengthener {
  static constexpr StringLiteral Name = "lengthener";
  using Preserves = Analyses<Length>;
  bool run(MachineFunction &MF, Length &Known) {
    addKill(MF);
    Known.Instructions += Right ? 1 : 0;
    return true;
  }
};

struct Aligner {
  static constexpr StringLiteral Name = "aligner";
  bool Admits = true;
  bool run(MachineFunction &MF) const { return realign(MF) && Admits; }
};

struct LoopView {
  static constexpr StringLiteral Name = "loop-view";
  const MachineLoopInfo *Loops;
  static LoopView compute(MachineFunction &, const MachineLoopInfo &Loops) {
    return {&Loops};
  }
};

template <bool IsRight> struct Viewer {
  static constexpr StringLiteral Name = "viewer";
  using Preserves = std::conditional_t<IsRight, Analyses<LoopView, CFGAnalyses>,
                                       Analyses<LoopView>>;
  bool run(MachineFunction &MF, const LoopView &) { return realign(MF); }
};

struct Counter {
  static constexpr StringLiteral Name = "counter";
  bool run(MachineFunction &, common::Tally &) { return false; }
};

// One pass that was ported by hand. Its twin makes the scenario's mistake.

struct Unlisted : ImmutablePass {
  static inline char ID;
  Unlisted() : ImmutablePass(ID) {}
};

struct HandLegacy : MachineFunctionPass {
  static inline char ID;
  HandLegacy() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "Ported by hand"; }

protected:
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    if (Scenario == "legacy-analysis")
      AU.addRequired<Unlisted>();
    AU.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(AU);
  }
  MachineFunctionProperties getSetProperties() const override {
    return MachineFunctionProperties().setLegalized();
  }
  bool runOnMachineFunction(MachineFunction &MF) override {
    return !skipFunction(MF.getFunction()) && realign(MF);
  }
};

struct HandView : AnalysisInfoMixin<HandView> {
  static inline AnalysisKey Key;
  struct Result {
    MachineLoopInfo *Loops;
    bool invalidate(MachineFunction &MF, const PreservedAnalyses &PA,
                    MFAnalyses::Invalidator &Inv) {
      return !PA.getChecker<HandView>().preserved() ||
             (Right && Inv.invalidate<MachineLoopAnalysis>(MF, PA));
    }
  };
  Result run(MachineFunction &MF, MFAnalyses &AM) {
    return {&AM.getResult<MachineLoopAnalysis>(MF)};
  }
};

struct HandTwin : PassInfoMixin<HandTwin> {
  static bool errsIn(StringRef In) { return Scenario == In && !Right; }
  static bool isRequired() {
    return errsIn("optnone") || Scenario == "asks-itself";
  }

  PreservedAnalyses run(MachineFunction &MF, MFAnalyses &AM) {
    if (Scenario == "asks-itself" && MF.getFunction().hasOptNone()) {
      MF.getProperties().setLegalized();
      return PreservedAnalyses::all();
    }
    if (Scenario == "dangling")
      AM.getResult<HandView>(MF);
    if (Scenario == "analysis")
      AM.getResult<common::Size>(MF);
    if (!errsIn("properties"))
      MF.getProperties().setLegalized();
    realign(MF);
    PreservedAnalyses PA = getMachineFunctionPassPreservedAnalyses();
    PA.preserve<HandView>();
    if (!errsIn("sets") && !errsIn("allocator-state"))
      PA.preserveSet<CFGAnalyses>();
    return PA;
  }
};

/// Its twin forgets that it keeps the allocator's analyses.
struct KeepAllLegacy : MachineFunctionPass {
  static inline char ID;
  KeepAllLegacy() : MachineFunctionPass(ID) {}

protected:
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }
  bool runOnMachineFunction(MachineFunction &MF) override {
    return realign(MF);
  }
};

} // namespace

template <template <bool> class PassT>
static void addEither(Registry &R, const passport::Position &Where) {
  if (Right)
    R.addPass<PassT<true>>(Where);
  else
    R.addPass<PassT<false>>(Where);
}

static void addHandPorted(Registry &R, const passport::Position &Where) {
  R.addAnalysis<HandView>();
  if (Right) {
    static const RegisterPass<Unlisted> Listed("unlisted", "", false, true);
    R.addAnalysis<common::Size>();
  }
  R.addLegacyPass<HandLegacy, HandTwin>("by-hand", Where);
}

static void registerScenario(Registry &R) {
  const passport::Position Early = after("finalize-isel");
  if (Scenario == "stale-tree") {
    addEither<Splitter>(R, Early);
  } else if (Scenario == "stale-intervals") {
    R.addPass<Inserter>(after("register-coalescer"));
  } else if (Scenario == "stale-own") {
    R.addPass<Lengthener>(Early);
  } else if (Scenario == "silent") {
    R.addPass<Aligner>(Early, Right.getValue());
  } else if (Scenario == "outlives") {
    addEither<Viewer>(R, Early);
  } else if (Scenario == "twice") {
    R.addPass<Aligner>(Early);
    R.addPass<Aligner>(Right ? after("postrapseudos") : Early);
  } else if (Scenario == "position") {
    R.addPass<Aligner>(after(Right ? "machine-sink" : "machine-sunk"));
  } else if (Scenario == "provider") {
    if (Right)
      R.addProvider<common::Tally>();
    R.addPass<Counter>(Early);
  } else if (Scenario == "allocator-state") {
    R.addLegacyPass<KeepAllLegacy, HandTwin>("keep-all", after("greedy"));
  } else {
    addHandPorted(R, Early);
  }
}

PASSPORT_PLUGIN("mistakes", registerScenario)
