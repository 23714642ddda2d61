// What the two managers call a pass, in any release that Passport knows. An llc
// of another release may be read with these, as each entry is only a lead.

#ifndef PASSPORT_COMPAT_PASSNAMES_H
#define PASSPORT_COMPAT_PASSNAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace passport::compat {

struct PassName {
  llvm::StringLiteral Legacy, New;
};

/// The twins that pipeline text does not call by their legacy names.
inline llvm::ArrayRef<PassName> getRenamedPasses() {
  // CMake takes these from each release's Twins.def.
  static constexpr PassName Names[] = {
#include "RenamedPasses.inc"
  };
  return Names;
}

/// The classes that do nothing, and the passes that they stand for until those
/// are ported: DUMMY_ in LLVM's MachinePassRegistry.def.
inline llvm::ArrayRef<PassName> getPlaceholders() {
  static constexpr PassName Names[] = {
      {"bbsections-prepare", "BasicBlockSectionsPass"},
      {"break-false-deps", "BreakFalseDepsPass"},
      {"cfguard-longjmp", "CFGuardLongjmpPass"},
      {"cfi-fixup", "CFIFixupPass"},
      {"cfi-instr-inserter", "CFIInstrInserterPass"},
      {"eh-cont-guard-targets", "EHContGuardTargetsPass"},
      {"fs-profile-loader", "MIRProfileLoaderNewPass"},
      {"funclet-layout", "FuncletLayoutPass"},
      {"implicit-null-checks", "ImplicitNullChecksPass"},
      {"instruction-select", "InstructionSelectPass"},
      {"irtranslator", "IRTranslatorPass"},
      {"kcfi", "MachineKCFIPass"},
      {"legalizer", "LegalizerPass"},
      {"lrshrink", "LiveRangeShrinkPass"},
      {"machine-combiner", "MachineCombinerPass"},
      {"machine-function-splitter", "MachineFunctionSplitterPass"},
      {"machine-outliner", "MachineOutlinerPass"},
      {"mir-check-debugify", "CheckDebugMachineModulePass"},
      {"mir-debugify", "DebugifyMachineModule"},
      {"mir-strip-debug", "StripDebugMachineModulePass"},
      {"mirfs-discriminators", "MIRAddFSDiscriminatorsPass"},
      {"pseudo-probe-inserter", "PseudoProbeInserterPass"},
      {"regallocbasic", "RABasicPass"},
      {"regallocscoringpass", "RegAllocScoringPass"},
      {"regbankselect", "RegBankSelectPass"},
      {"reset-machine-function", "ResetMachineFunctionPass"},
      {"stackmap-liveness", "StackMapLivenessPass"},
      {"static-data-annotator", "StaticDataAnnotator"},
      {"static-data-splitter", "StaticDataSplitter"},
      {"unpack-mi-bundles", "UnpackMachineBundlesPass"},
  };
  return Names;
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_PASSNAMES_H
