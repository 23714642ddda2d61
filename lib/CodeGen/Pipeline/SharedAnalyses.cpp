#include "Pipeline/SharedAnalyses.h"
#include "Compat/Lending.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/CodeGen/LiveDebugVariables.h"
#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace passport::shared {

constexpr unsigned Dominators = 0, Loops = 1;

static const compat::LendableAnalysis &machine(unsigned Index) {
  return compat::getLendableAnalyses()[Index - NumIR];
}

unsigned count() { return NumIR + compat::getLendableAnalyses().size(); }

std::optional<unsigned> find(AnalysisID LegacyID) {
  if (LegacyID == &DominatorTreeWrapperPass::ID)
    return Dominators;
  if (LegacyID == &LoopInfoWrapperPass::ID)
    return Loops;
  for (auto [I, Analysis] : enumerate(compat::getLendableAnalyses()))
    if (Analysis.LegacyID == LegacyID)
      return NumIR + I;
  return std::nullopt;
}

AnalysisKey *keyOf(unsigned Index) {
  if (Index >= NumIR)
    return machine(Index).Key();
  return Index == Dominators ? DominatorTreeAnalysis::ID() : LoopAnalysis::ID();
}

Set irreplaceable() {
  Set Members = 0;
  for (AnalysisID ID :
       {&LiveDebugVariablesWrapperLegacy::ID, &LiveStacksWrapperLegacy::ID,
        &VirtRegMapWrapperLegacy::ID, &LiveRegMatrixWrapperLegacy::ID})
    if (std::optional<unsigned> Index = find(ID))
      Members |= 1U << *Index;
  return Members;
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
