// The analyses that native and adapted passes share. Each lives in the new
// manager alone, exactly as long as the legacy schedule would have kept it:
// passes update these results in place and act differently when one is at hand,
// so a fresh copy, or a spare one, can change the code.

#ifndef PASSPORT_NEWPM_SHAREDANALYSES_H
#define PASSPORT_NEWPM_SHAREDANALYSES_H

#include "llvm/CodeGen/MachinePassManager.h"
#include "llvm/Pass.h"
#include <optional>

namespace passport::shared {

/// Bit I stands for analysis I. The IR analyses come first, and every analysis
/// comes after those that it is computed from.
using Set = uint32_t;
constexpr unsigned NumIR = 2;
constexpr Set IR = (1U << NumIR) - 1;
constexpr unsigned Capacity = 32;

template <typename FnT> void forEach(Set Members, FnT Visit) {
  for (; Members; Members &= Members - 1)
    Visit(unsigned(llvm::countr_zero(Members)));
}

unsigned count();
std::optional<unsigned> find(llvm::AnalysisID LegacyID);
Set setOf(llvm::ArrayRef<llvm::AnalysisID> LegacyIDs);
llvm::AnalysisID legacyIDOf(unsigned Index);
llvm::AnalysisKey *keyOf(unsigned Index);
/// Its legacy name, and its name in the new manager's instrumentation.
llvm::StringRef nameOf(unsigned Index);
llvm::StringRef classNameOf(unsigned Index);
/// Those that hold decisions of earlier passes, and so cannot be recomputed.
Set irreplaceable();

/// Computes the analysis, unless the manager has it.
void compute(unsigned Index, llvm::Function &F,
             llvm::FunctionAnalysisManager &AM);
void *compute(unsigned Index, llvm::MachineFunction &MF,
              llvm::MachineFunctionAnalysisManager &AM);

/// Drops a result that the manager holds, and asks no other result about it.
void clear(unsigned Index, llvm::MachineFunction &MF,
           llvm::MachineFunctionAnalysisManager &AM);

/// Exchanges an IR analysis's contents between the manager and its legacy
/// wrapper. Loop managers make virtual calls on analyses, so they need a real
/// wrapper, and these two results can be moved.
void exchange(unsigned Index, llvm::Pass &Wrapper, llvm::Function &F,
              llvm::FunctionAnalysisManager &AM);

/// See compat::LendableAnalysis::Lend.
llvm::Pass *lend(unsigned Index, llvm::Pass &Wrapper, void *&Result);

} // namespace passport::shared

#endif // PASSPORT_NEWPM_SHAREDANALYSES_H
