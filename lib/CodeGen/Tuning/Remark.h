#ifndef PASSPORT_TUNING_REMARK_H
#define PASSPORT_TUNING_REMARK_H

#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"

namespace passport {

/// Says the function's name and then \p Text, if anyone is listening.
template <typename RemarkT>
void remark(const llvm::MachineFunction &MF, const char *Pass,
            llvm::StringRef Name, const llvm::Twine &Text) {
  const llvm::Function &F = MF.getFunction();
  llvm::LLVMContext &Ctx = F.getContext();
  if (!Ctx.getLLVMRemarkStreamer() &&
      !Ctx.getDiagHandlerPtr()->isAnyRemarkEnabled(Pass))
    return;
  RemarkT Remark(Pass, Name, F.getSubprogram(), &MF.front());
  Ctx.diagnose(Remark << F.getName() << Text.str());
}

} // namespace passport

#endif // PASSPORT_TUNING_REMARK_H
