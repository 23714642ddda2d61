#include "NewPM/VerifiedFunctions.h"
#include "Compat/VerifiedInput.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;
using namespace passport;

VerifiedFunctions::VerifiedFunctions(const Module &M) {
  if (compat::isVerifiedInput(M))
    Members.insert_range(make_pointer_range(M));
}

/// For each function, a number that changes with the intrinsics that it calls.
static DenseMap<const Function *, uint64_t> hashIntrinsics(const Module &M) {
  DenseMap<const Function *, uint64_t> Sums;
  for (const Function &Callee : M) {
    if (!Callee.isIntrinsic())
      continue;
    uint64_t Hash = hash_value(&Callee);
    for (const User *U : Callee.users())
      if (const auto *Call = dyn_cast<Instruction>(U))
        Sums[Call->getFunction()] += Hash;
  }
  return Sums;
}

bool VerifiedFunctions::follow(const Step &Planned, const Module &M,
                               function_ref<bool()> Run) {
  // One call of llvm.load.relative would else cost the whole module its mark.
  if (Planned.Name == "pre-isel-intrinsic-lowering" && !Members.empty()) {
    auto Before = hashIntrinsics(M);
    if (!Run())
      return false;
    auto After = hashIntrinsics(M);
    for (auto [F, Sum] : Before)
      if (After.lookup(F) != Sum)
        Members.erase(F);
    return true;
  }
  bool Changed = Run();
  if (Changed)
    Members.clear();
  return Changed;
}
