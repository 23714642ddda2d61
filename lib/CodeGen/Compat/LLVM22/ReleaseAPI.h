// LLVM 22's spelling of what other releases spell otherwise.

#ifndef PASSPORT_COMPAT_LLVM22_RELEASEAPI_H
#define PASSPORT_COMPAT_LLVM22_RELEASEAPI_H

#include "Compat/HostOptions.h"
#include "llvm/CodeGen/MachineUniformityAnalysis.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Target/TargetMachine.h"

namespace passport::compat {

/// The legacy name of the pass that inserts prologues and epilogues.
constexpr llvm::StringLiteral FramePass = "prologepilog";

/// How lli is given a plugin.
constexpr llvm::StringLiteral LliLoads = "-load=";

inline bool wantsPipelineText() {
  return isSwitchedOn("print-pipeline-passes");
}

inline const llvm::MCAsmInfo &getAsmInfo(const llvm::TargetMachine &TM) {
  return *TM.getMCAsmInfo();
}

inline std::string &stackUsageFileOf(llvm::TargetOptions &Opts) {
  return Opts.StackUsageOutput;
}

inline llvm::StringRef nameOf(const llvm::SubtargetFeatureKV &Feature) {
  return Feature.Key;
}

inline std::optional<uint64_t> getEntryCount(const llvm::Function &F) {
  if (std::optional<llvm::Function::ProfileCount> Calls = F.getEntryCount())
    return Calls->getCount();
  return std::nullopt;
}

inline std::string getInlineAsm(const llvm::Module &M) {
  return M.getModuleInlineAsm();
}

inline void removeInlineAsm(llvm::Module &M) { M.setModuleInlineAsm(""); }

inline void tryToPrune(llvm::StringRef Folder,
                       const llvm::CachePruningPolicy &Policy) {
  llvm::pruneCache(Folder, Policy);
}

inline bool isDivergent(const llvm::MachineUniformityInfo &Info,
                        llvm::Register Reg) {
  return Info.isDivergent(Reg);
}

/// Does round \p Run what the legacy manager does for -print-changed. Here that
/// is nothing, as a machine pass reports for itself.
template <typename UnitT>
void printChanges(llvm::Pass &, UnitT &, llvm::function_ref<void()> Run) {
  Run();
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_LLVM22_RELEASEAPI_H
