#include "NewPM/TwinTable.h"
#include "Compat/LegacySchedule.h"
#include "Compat/PassArguments.h"
#include "Compat/Release.h"
#include "llvm/CodeGen/MachineCopyPropagation.h"
#include "llvm/CodeGen/RegAllocFast.h"
#include "llvm/CodeGen/RegAllocGreedyPass.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

static const TargetMachine &machineOf(const TwinSource &From) {
  return From.Config.getTM<TargetMachine>();
}

/// Of several rounds of allocation, only the last removes virtual registers.
static bool isLastRound(const TwinSource &From) {
  return compat::propertiesOf(
             static_cast<const MachineFunctionPass &>(From.Legacy))
      .Sets.hasNoVRegs();
}

static std::string optLevel(const TwinSource &From) {
  return "O" + std::to_string(static_cast<int>(From.Config.getOptLevel()));
}

static std::string winEHDemotion(const TwinSource &From) {
  return compat::getAsmInfo(machineOf(From)).getExceptionHandlingType() ==
                 ExceptionHandling::Wasm
             ? "demote-catchswitch-only"
             : "";
}

static std::string entryValues(const TwinSource &From) {
  return machineOf(From).Options.ShouldEmitDebugEntryValues()
             ? "emit-debug-entry-values"
             : "";
}

static std::string sinkAndFold(const TwinSource &From) {
  return From.Config.getEnableSinkAndFold() ? "enable-sink-fold" : "";
}

static std::string branchTailMerge(const TwinSource &From) {
  return From.Config.getEnableTailMerge() ? "enable-tail-merge" : "";
}

static std::string placementTailMerge(const TwinSource &From) {
  return From.Config.getEnableTailMerge() ? "tail-merge" : "no-tail-merge";
}

static std::string clearVirtualRegisters(const TwinSource &From) {
  return isLastRound(From) ? "clear-vregs" : "no-clear-vregs";
}

static StringRef nameOfFilter(const RegAllocFilterFunc &Filter) {
  return Filter ? "some" : "all";
}

static void addGreedy(MachineFunctionPassManager &PM, const TwinSource &From) {
  RegAllocFilterFunc Filter = compat::getGreedyFilter(From.Legacy);
  PM.addPass(RAGreedyPass({Filter, nameOfFilter(Filter)}));
}

static void addFast(MachineFunctionPassManager &PM, const TwinSource &From) {
  RegAllocFilterFunc Filter = compat::getFastFilter(From.Legacy);
  PM.addPass(
      RegAllocFastPass({Filter, nameOfFilter(Filter), isLastRound(From)}));
}

static void addCopyPropagation(MachineFunctionPassManager &PM,
                               const TwinSource &From) {
  PM.addPass(MachineCopyPropagationPass(compat::usesTargetCopies(From.Legacy)));
}

constexpr StringLiteral Unreadable =
    "the arguments that the target gave it cannot be read back";
constexpr StringLiteral WastedFrequencies =
    "its twin computes block frequencies even where it uses none";
constexpr StringLiteral RegisterUsage =
    "the legacy manager holds the register usage that -print-regusage prints";

constexpr unsigned Unconditional = Twin::Unconditional;
constexpr unsigned KnowsOptNone = Twin::KnowsOptNone;
constexpr unsigned LeavesDecisions = Twin::LeavesDecisions;
constexpr unsigned CannotBeMade = Twin::CannotBeMade;
constexpr unsigned CannotBeAdapted = Twin::CannotBeAdapted;
constexpr unsigned LosesRoots = Twin::LosesRoots;
constexpr unsigned MissesBlockProfile = Twin::MissesBlockProfile;
constexpr unsigned Misnamed = Twin::Misnamed;
constexpr unsigned Underclaims = Twin::Underclaims;

static constexpr Twin ignoring(StringLiteral Option, Twin T) {
  T.Ignores = Option;
  return T;
}

constexpr Twin Table[] = {
#include "Twins.def"
};

ArrayRef<Twin> passport::getTwins() { return Table; }

const Twin *passport::findTwin(StringRef Name) {
  const Twin *Found =
      partition_point(Table, [&](const Twin &T) { return T.Name < Name; });
  return Found != std::end(Table) && Found->Name == Name ? Found : nullptr;
}

std::string Twin::getText(const TwinSource &From) const {
  std::string Result = (Text.empty() ? Name : Text).str();
  std::string Given = Parameters ? Parameters(From) : "";
  return Given.empty() ? Result : Result + "<" + Given + ">";
}
