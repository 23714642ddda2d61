#ifndef PASSPORT_PORT_IRANALYSES_H
#define PASSPORT_PORT_IRANALYSES_H

#include "passport/detail/Declaration.h"

namespace passport {

/// A declaration whose kind is IRAnalysis. A machine pass gets it as it gets
/// any other; these serve the passes on IR.
struct IRDeclaration : detail::Declaration {
  /// The function is null for a module pass.
  void *(*FromLegacy)(llvm::Pass &Wrapper, llvm::Function *) = nullptr;
  void *(*FromNew)(llvm::Function &, llvm::FunctionAnalysisManager &) = nullptr;
  /// Null unless it is about one function.
  llvm::AnalysisKey *FunctionKey = nullptr;
};

inline const IRDeclaration *asIRAnalysis(const detail::Declaration &D) {
  return D.Is == detail::Declaration::Kind::IRAnalysis
             ? static_cast<const IRDeclaration *>(&D)
             : nullptr;
}

inline llvm::FunctionAnalysisManager &getIRManager(llvm::MachineFunction &MF,
                                                   detail::MFAnalyses &AM) {
  return AM.getResult<llvm::FunctionAnalysisManagerMachineFunctionProxy>(MF)
      .getManager();
}

} // namespace passport

#endif // PASSPORT_PORT_IRANALYSES_H
