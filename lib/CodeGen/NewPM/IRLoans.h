// The IR's dominators and loops are lent to a legacy pass by moving them into
// their wrappers. They stay there while adapted steps follow one another.

#ifndef PASSPORT_NEWPM_IRLOANS_H
#define PASSPORT_NEWPM_IRLOANS_H

#include "NewPM/SharedAnalyses.h"

namespace passport {

class IRLoans {
public:
  explicit IRLoans(llvm::FunctionAnalysisManager &FAM) : FAM(FAM) {}

  /// Has just \p Wanted lent, each to the wrapper that \p Wrappers has for it.
  void lend(shared::Set Wanted, llvm::ArrayRef<llvm::Pass *> Wrappers,
            llvm::Function &F) {
    if (Wanted == Lent && Wrappers == llvm::ArrayRef(Borrowers))
      return;
    takeBack(F);
    // Loops are computed from dominators, so nothing may move before that.
    shared::forEach(Wanted, [&](unsigned I) { shared::compute(I, F, FAM); });
    llvm::copy(Wrappers, Borrowers);
    exchange(Lent = Wanted, F);
  }

  /// Call before the manager's results are read, computed or dropped.
  void takeBack(llvm::Function &F) { exchange(std::exchange(Lent, 0), F); }

private:
  void exchange(shared::Set Members, llvm::Function &F) {
    shared::forEach(Members, [&](unsigned I) {
      shared::exchange(I, *Borrowers[I], F, FAM);
    });
  }

  llvm::FunctionAnalysisManager &FAM;
  llvm::Pass *Borrowers[shared::NumIR] = {};
  shared::Set Lent = 0;
};

} // namespace passport

#endif // PASSPORT_NEWPM_IRLOANS_H
