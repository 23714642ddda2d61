// Chooses the variant of each function that asks to be small, by rehearsals
// that go on to an object file. The search and the tuner differ only in how
// many.

#ifndef PASSPORT_TUNING_SIZESEARCH_H
#define PASSPORT_TUNING_SIZESEARCH_H

#include "Tuning/Rehearsal.h"
#include "passport/MachinePass.h"

namespace passport {

/// Rounds of variants. With stock's, the last and the real one, the search
/// costs 8 compiles, and the tuner keeps under 60.
constexpr unsigned SearchedSizeRounds = 5, TunedSizeRounds = 54;

/// Together these make most functions smaller, on every target that was tried.
constexpr llvm::StringLiteral UsualSizeLevers =
    "+no-lsr+no-licm+no-sched+compact+flat+no-post-sched+no-late-taildup";

/// Whether it is in .eh_frame. A frame pointer pays mostly by shortening that.
bool hasFrameTable(const llvm::Function &F, const llvm::TargetMachine &TM);

/// The functions that ask to be small, if the pipeline can make them so. One
/// whose frame has a limit is not among them, as any variant may add to that.
std::vector<const llvm::Function *> listSmall(const llvm::Module &M,
                                              const llvm::TargetMachine &TM);

/// A hash of most that decides their bytes. It is of all of them, since the
/// outliner makes each depend on the others.
uint64_t hashSmall(const llvm::Module &M, const llvm::TargetMachine &TM);

/// LLVM's heuristic, the policies that were made for size, and then the rest of
/// \p More.
class SizePolicies {
public:
  explicit SizePolicies(const Model *More = nullptr);

  unsigned size() const;
  Policy operator[](unsigned Index) const;

private:
  std::vector<Model> Own;
  const Model *More;
};

/// The functions' gains add up to the object's, which is never negative. The
/// functions of \p Fixed are compiled beside them.
llvm::Expected<std::map<std::string, SizeOutcome>>
searchSizes(llvm::Module &M, const Registry &R,
            llvm::ArrayRef<const llvm::Function *> Small,
            const SizePolicies &Policies, unsigned Rounds,
            const Treatments &Fixed = {});

} // namespace passport

#endif // PASSPORT_TUNING_SIZESEARCH_H
