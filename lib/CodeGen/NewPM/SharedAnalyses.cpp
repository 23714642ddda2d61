#include "NewPM/SharedAnalyses.h"
#include "Compat/AnalysisLoan.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/CodeGen/LiveDebugVariables.h"
#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/IR/Dominators.h"
#include "llvm/PassInfo.h"

using namespace llvm;

namespace passport::shared {

// The other IR analysis is loops.
constexpr unsigned Dominators = 0;

static const compat::LendableAnalysis &machine(unsigned Index) {
  return compat::getLendableAnalyses()[Index - NumIR];
}

unsigned count() { return NumIR + compat::getLendableAnalyses().size(); }

AnalysisID legacyIDOf(unsigned Index) {
  if (Index >= NumIR)
    return machine(Index).LegacyID;
  return Index == Dominators ? &DominatorTreeWrapperPass::ID
                             : &LoopInfoWrapperPass::ID;
}

std::optional<unsigned> find(AnalysisID LegacyID) {
  for (unsigned I : seq(count()))
    if (legacyIDOf(I) == LegacyID)
      return I;
  return std::nullopt;
}

Set setOf(ArrayRef<AnalysisID> LegacyIDs) {
  Set Members = 0;
  for (AnalysisID ID : LegacyIDs)
    if (std::optional<unsigned> Index = find(ID))
      Members |= 1U << *Index;
  return Members;
}

StringRef nameOf(unsigned Index) {
  const PassInfo *Info = Pass::lookupPassInfo(legacyIDOf(Index));
  return Info ? Info->getPassArgument() : classNameOf(Index);
}

StringRef classNameOf(unsigned Index) {
  if (Index >= NumIR)
    return machine(Index).ClassName();
  return Index == Dominators ? DominatorTreeAnalysis::name()
                             : LoopAnalysis::name();
}

AnalysisKey *keyOf(unsigned Index) {
  if (Index >= NumIR)
    return machine(Index).Key();
  return Index == Dominators ? DominatorTreeAnalysis::ID() : LoopAnalysis::ID();
}

Set irreplaceable() {
  return setOf({&LiveDebugVariablesWrapperLegacy::ID,
                &LiveStacksWrapperLegacy::ID, &VirtRegMapWrapperLegacy::ID,
                &LiveRegMatrixWrapperLegacy::ID});
}

void compute(unsigned Index, Function &F, FunctionAnalysisManager &AM) {
  if (Index == Dominators)
    AM.getResult<DominatorTreeAnalysis>(F);
  else
    AM.getResult<LoopAnalysis>(F);
}

void *compute(unsigned Index, MachineFunction &MF,
              MachineFunctionAnalysisManager &AM) {
  return machine(Index).GetResult(MF, AM);
}

void clear(unsigned Index, MachineFunction &MF,
           MachineFunctionAnalysisManager &AM) {
  machine(Index).Clear(MF, AM);
}

void exchange(unsigned Index, Pass &Wrapper, Function &F,
              FunctionAnalysisManager &AM) {
  if (Index == Dominators)
    std::swap(static_cast<DominatorTreeWrapperPass &>(Wrapper).getDomTree(),
              AM.getResult<DominatorTreeAnalysis>(F));
  else
    std::swap(static_cast<LoopInfoWrapperPass &>(Wrapper).getLoopInfo(),
              AM.getResult<LoopAnalysis>(F));
}

Pass *lend(unsigned Index, Pass &Wrapper, void *&Result) {
  return machine(Index).Lend(Wrapper, Result);
}

} // namespace passport::shared
