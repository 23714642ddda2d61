// LLVM 23's spelling of what other releases spell otherwise.

#ifndef PASSPORT_COMPAT_LLVM23_RELEASEAPI_H
#define PASSPORT_COMPAT_LLVM23_RELEASEAPI_H

#include "Compat/HostOptions.h"
#include "llvm/CodeGen/MachineUniformityAnalysis.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PrintPasses.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Target/TargetMachine.h"

namespace passport::compat {

/// The legacy name of the pass that inserts prologues and epilogues.
constexpr llvm::StringLiteral FramePass = "prolog-epilog";

/// How lli is given a plugin.
constexpr llvm::StringLiteral LliLoads = "-dlopen=";

inline bool wantsPipelineText() {
  // The option names a format.
  return findGivenOption("print-pipeline-passes");
}

inline const llvm::MCAsmInfo &getAsmInfo(const llvm::TargetMachine &TM) {
  return TM.getMCAsmInfo();
}

inline std::string &stackUsageFileOf(llvm::TargetOptions &Opts) {
  return Opts.StackUsageFile;
}

inline llvm::StringRef nameOf(const llvm::SubtargetFeatureKV &Feature) {
  return Feature.key();
}

inline std::optional<uint64_t> getEntryCount(const llvm::Function &F) {
  return F.getEntryCount();
}

inline std::string getInlineAsm(const llvm::Module &M) {
  std::string All;
  for (const llvm::Module::GlobalAsmFragment &Part : M.getModuleInlineAsm())
    All += Part.Asm + Part.Props.TargetCPU + Part.Props.TargetFeatures;
  return All;
}

inline void removeInlineAsm(llvm::Module &M) { M.removeModuleInlineAsm(); }

inline void tryToPrune(llvm::StringRef Folder,
                       const llvm::CachePruningPolicy &Policy) {
  llvm::consumeError(llvm::pruneCache(Folder, Policy).takeError());
}

inline bool isDivergent(const llvm::MachineUniformityInfo &Info,
                        llvm::Register Reg) {
  return Info.isDivergentAtDef(Reg);
}

/// Does round \p Run what the legacy manager does for -print-changed.
template <typename UnitT>
void printChanges(llvm::Pass &P, UnitT &Unit, llvm::function_ref<void()> Run) {
  const llvm::PassInfo *Info = llvm::Pass::lookupPassInfo(P.getPassID());
  if (llvm::PrintChanged == llvm::ChangePrinter::None || !Info ||
      Info->isAnalysis())
    return Run();
  const bool IsListed = llvm::isPassInPrintList(Info->getPassArgument());
  auto Dump = [&]() -> std::optional<std::string> {
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    if (!IsListed)
      return std::nullopt;
    if constexpr (std::is_same_v<UnitT, llvm::Module>)
      Unit.print(OS, nullptr);
    else if (!llvm::isFunctionInPrintList(Unit.getName()) ||
             !static_cast<llvm::FunctionPass &>(P).printIRUnit(OS, Unit))
      return std::nullopt;
    return Text;
  };
  std::optional<std::string> Before = Dump();
  Run();
  llvm::reportChangedIR(Before.value_or(""), Dump().value_or(""),
                        P.getPassName(), Info->getPassArgument(),
                        Unit.getName(), IsListed, Before.has_value());
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_LLVM23_RELEASEAPI_H
