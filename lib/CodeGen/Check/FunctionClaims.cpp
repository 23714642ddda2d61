#include "Check/Staleness.h"
#include "Compat/NewPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;
using namespace passport;

namespace {
struct Prepared {
  Function *Address;
  WeakVH Alive;
  /// It abandons the results that the pipeline did not have.
  PreservedAnalyses Found = PreservedAnalyses::all();
};
} // namespace

void passport::checkFunctionClaims(
    Module &M, FunctionAnalysisManager &FAM,
    function_ref<const PreservedAnalyses &()> Run,
    function_ref<void(Function &, StringRef)> ReportStale) {
  std::vector<Prepared> All;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    All.push_back({&F, &F});
    for (const StaleTest<Function> &J : getStaleTests<Function>())
      if (!compat::holds(FAM, F, J.Key))
        All.back().Found.abandon(J.Key);
    for (const StaleTest<Function> &J : getStaleTests<Function>())
      J.Prepare(F, FAM);
  }
  const PreservedAnalyses &PA = Run();
  for (const Prepared &Each : All)
    if (!Each.Alive)
      FAM.clear(*Each.Address, "a deleted function");
  auto Proxy = PA.getChecker<FunctionAnalysisManagerModuleProxy>();
  bool KeepsAny =
      Proxy.preserved() || Proxy.preservedSet<AllAnalysesOn<Module>>();
  for (Prepared &Each : All) {
    if (!Each.Alive)
      continue;
    Function &F = *Each.Address;
    for (const StaleTest<Function> &J : getStaleTests<Function>())
      if (KeepsAny && !F.isDeclaration() && compat::holds(FAM, F, J.Key) &&
          claims<Function>(PA, J.Key,
                           J.Is == StaleTest<Function>::OfCFG ? J.LegacyID
                                                              : nullptr) &&
          J.IsStale(F, FAM)) {
        ReportStale(F, J.getName());
        Each.Found.abandon(J.Key);
      }
    FAM.invalidate(F, Each.Found);
  }
}
