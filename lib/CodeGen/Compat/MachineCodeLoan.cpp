#include "Compat/MachineCodeLoan.h"
#include "Compat/NewPassManager.h"
#include "Compat/PrivateMember.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineFunctionAnalysis.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace passport::compat {

PASSPORT_EXPOSE(OwnedCode, MachineModuleInfo::MachineFunctions);
PASSPORT_EXPOSE(LastAskedFor, MachineModuleInfo::LastRequest);
PASSPORT_EXPOSE(CodeOfResult, MachineFunctionAnalysis::Result::MF);

MachineCodeLoan::MachineCodeLoan(MachineModuleInfo &MMI,
                                 FunctionAnalysisManager &FAM, bool IsOnlyThere)
    : MMI(MMI), FAM(FAM), IsOnlyThere(IsOnlyThere) {
  registerStandIn<MachineFunctionAnalysis>(
      FAM, [this](Function &F, FunctionAnalysisManager &AM) {
        return IsLending
                   ? MachineFunctionAnalysis::Result(take(F))
                   : MachineFunctionAnalysis(this->MMI.getTarget()).run(F, AM);
      });
}

/// Unless it is to be only there, both own it until it is taken back.
std::unique_ptr<MachineFunction> MachineCodeLoan::take(Function &F) {
  auto &Owned = MMI.*memberOf(OwnedCode());
  // The twin has freed the one that it was lent.
  if (auto Found = Owned.find(&F);
      !Lent.insert(&F).second && !IsOnlyThere && Found != Owned.end()) {
    (void)Found->second.release();
    MMI.deleteMachineFunctionFor(F);
  }
  std::unique_ptr<MachineFunction> Code(&MMI.getOrCreateMachineFunction(F));
  if (IsOnlyThere) {
    (void)Owned[&F].release();
    MMI.deleteMachineFunctionFor(F);
  }
  return Code;
}

void MachineCodeLoan::takeBack(Function &F) {
  auto &Owned = MMI.*memberOf(OwnedCode());
  MachineFunction *Code = nullptr;
  if (holds(FAM, F, MachineFunctionAnalysis::ID())) {
    Code = (FAM.getResult<MachineFunctionAnalysis>(F).*memberOf(CodeOfResult()))
               .release();
    FAM.clearAnalysis<MachineFunctionAnalysis>(F);
  }
  MMI.*memberOf(LastAskedFor()) = nullptr;
  if (IsOnlyThere && Code) {
    Owned[&F].reset(Code);
  } else if (auto Found = Owned.find(&F);
             !IsOnlyThere && !Code && Found != Owned.end()) {
    (void)Found->second.release();
    Owned.erase(Found);
  }
}

void MachineCodeLoan::lendFor(Module &M, Function *Only,
                              function_ref<void()> Run) {
  SmallVector<Function *, 1> WithCode;
  if (Only && !IsOnlyThere) {
    if (MMI.getMachineFunction(*Only))
      WithCode.push_back(Only);
  } else if (!Only) {
    copy_if(make_pointer_range(M), std::back_inserter(WithCode),
            [&](Function *F) { return MMI.getMachineFunction(*F); });
  } else {
    for (const Function *F : make_first_range(MMI.*memberOf(OwnedCode())))
      WithCode.push_back(const_cast<Function *>(F));
  }
  IsLending = true;
  for (Function *F : WithCode)
    FAM.getResult<MachineFunctionAnalysis>(*F);
  Run();
  IsLending = false;
  for (Function *F : Lent)
    takeBack(*F);
  Lent.clear();
}

bool freesMachineCode(const PreservedAnalyses &PA) {
  auto OfProxy = PA.getChecker<FunctionAnalysisManagerModuleProxy>();
  return !PA.getChecker<MachineFunctionAnalysis>().preservedWhenStateless() ||
         (!OfProxy.preserved() &&
          !OfProxy.preservedSet<AllAnalysesOn<Module>>());
}

} // namespace passport::compat
