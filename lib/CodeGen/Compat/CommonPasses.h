// What the porter cannot learn from the source of LLVM's common code. A builder
// that is written with these is compiled, so a row that has gone stale is
// reported.

#ifndef PASSPORT_COMPAT_COMMONPASSES_H
#define PASSPORT_COMPAT_COMMONPASSES_H

#include "llvm/ADT/StringRef.h"

namespace passport::compat {

struct CommonTwin {
  /// The function or the ID by which a legacy pipeline adds it.
  llvm::StringLiteral Maker;
  /// What a builder adds in its place, with ";" between.
  llvm::StringLiteral Passes;
  /// Unless CodeGenPassBuilder.h includes it.
  llvm::StringLiteral Header = "";
  bool IsOfIR = false;
};

/// Analyses, twins that are templates or have another name, and those that are
/// told what the legacy pass asks its TargetPassConfig.
inline constexpr CommonTwin CommonTwins[] = {
    {"BranchFolderPassID", "BranchFolderPass(Opt.EnableTailMerge)"},
    {"DeadMachineInstructionElimID", "DeadMachineInstructionElimPass()"},
    {"EarlyMachineLICMID", "EarlyMachineLICMPass()"},
    {"EarlyTailDuplicateLegacyID", "EarlyTailDuplicatePass()"},
    {"LiveIntervalsID",
     "RequireAnalysisPass<LiveIntervalsAnalysis, MachineFunction>()"},
    {"LiveVariablesID",
     "UnreachableMachineBlockElimPass();"
     "RequireAnalysisPass<LiveVariablesAnalysis, MachineFunction>()"},
    {"MachineBlockPlacementID",
     "MachineBlockPlacementPass(Opt.EnableTailMerge)"},
    {"MachineLICMID", "MachineLICMPass()"},
    {"MachineLoopInfoID",
     "RequireAnalysisPass<MachineLoopAnalysis, MachineFunction>()"},
    {"MachineSinkingLegacyID", "MachineSinkingPass(Opt.EnableSinkAndFold)"},
    {"PrologEpilogCodeInserterID", "PrologEpilogInserterPass()"},
    {"TailDuplicateLegacyID", "TailDuplicatePass()"},
    {"createLICMPass",
     "createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), "
     "/*UseMemorySSA=*/true)",
     "llvm/Transforms/Scalar/LICM.h", true},
};

inline constexpr llvm::StringLiteral BarrierMaker = "createBarrierNoopPass";

/// Where the builder chooses an allocator, and the choice that it lacks.
inline constexpr llvm::StringLiteral GreedyCase =
    "    case RegAllocType::Greedy:\n";
inline constexpr llvm::StringLiteral BasicCase =
    "    case RegAllocType::Basic:\n";
inline constexpr llvm::StringLiteral BasicAllocatorMaker = "RABasicID";

/// The builder's names for TargetPassConfig's hooks, where they differ.
inline constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral>
    BuilderNames[] = {
        {"addRegAssignAndRewriteFast", "addRegAssignmentFast"},
        {"addRegAssignAndRewriteOptimized", "addRegAssignmentOptimized"}};

/// GlobalISel's passes have no twins, and the builder gives an error for it.
inline constexpr llvm::StringLiteral GlobalISelHooks[] = {
    "addIRTranslator",
    "addPreLegalizeMachineIR",
    "addLegalizeMachineIR",
    "addPreRegBankSelect",
    "addRegBankSelect",
    "addPreGlobalInstructionSelect",
    "addGlobalInstructionSelect",
    "getCSEConfig",
    "isGISelCSEEnabled",
    "reportDiagnosticWhenGlobalISelFallback"};
inline constexpr llvm::StringLiteral GlobalISelPlaceholder =
    "ResetMachineFunctionPass";
inline constexpr llvm::StringLiteral GlobalISelRefusal =
    "addIRTranslator is not overridden";

/// Every builder differs from its legacy pipeline in these. Where one
/// matters, the tests show it.
inline constexpr llvm::StringLiteral UsualFindings[] = {
    "gc-analysis", "lcssa", "machineverifier", "regallocscoringpass"};

/// What CodeGenPassBuilder.h needs to link.
inline constexpr llvm::StringLiteral BuilderComponents[] = {
    "Analysis", "AsmPrinter", "CodeGen", "Core",   "IRPrinter",     "MC",
    "ObjCARC",  "Scalar",     "Support", "Target", "TransformUtils"};

} // namespace passport::compat

#endif // PASSPORT_COMPAT_COMMONPASSES_H
