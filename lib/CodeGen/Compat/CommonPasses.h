// What the porter cannot learn from the source of LLVM's common code. A builder
// that is written with these is compiled, so a row that has gone stale is
// reported.

#ifndef PASSPORT_COMPAT_COMMONPASSES_H
#define PASSPORT_COMPAT_COMMONPASSES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace passport::compat {

struct CommonTwin {
  /// The function or the ID by which a legacy pipeline adds it. After a "/",
  /// the number of arguments that it must be given.
  llvm::StringLiteral Maker;
  /// What a builder adds in its place, with ";" between. "@0" is the maker's
  /// first argument, and "@*" all that it is given.
  llvm::StringLiteral Passes;
  /// Unless CodeGenPassBuilder.h includes it.
  llvm::StringLiteral Header = "";
  /// The legacy form of a `First` pass acts in doInitialization.
  enum { Machine, Function, Loop, First } Is = Machine;
};

/// Analyses, twins that are templates or have another name or constructor, and
/// those that are told what the legacy pass asks its TargetPassConfig.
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
    {"createCFGSimplificationPass/0", "SimplifyCFGPass()",
     "llvm/Transforms/Scalar/SimplifyCFG.h", CommonTwin::Function},
    {"createCFGSimplificationPass/1", "SimplifyCFGPass(@0)",
     "llvm/Transforms/Scalar/SimplifyCFG.h", CommonTwin::Function},
    {"createCFGSimplificationPass/2",
     "PredicatedPass<SimplifyCFGPass>(SimplifyCFGPass(@0), @1)",
     "llvm/Transforms/Scalar/SimplifyCFG.h", CommonTwin::Function},
    {"createEarlyCSEPass", "EarlyCSEPass(@*)",
     "llvm/Transforms/Scalar/EarlyCSE.h", CommonTwin::Function},
    {"createFastRegisterAllocator/0", "RegAllocFastPass()"},
    {"createFastRegisterAllocator/2", "RegAllocFastPass({@0, \"own\", @1})"},
    {"createGVNPass/0", "GVNPass()", "llvm/Transforms/Scalar/GVN.h",
     CommonTwin::Function},
    {"createGVNPass/1", "GVNPass(GVNOptions().setScalarPRE(@0))",
     "llvm/Transforms/Scalar/GVN.h", CommonTwin::Function},
    {"createGlobalMergePass", "GlobalMergePass(@*)", "", CommonTwin::First},
    {"createGreedyRegisterAllocator/0", "RAGreedyPass()"},
    {"createGreedyRegisterAllocator/1", "RAGreedyPass({@0, \"own\"})"},
    {"createHardwareLoopsLegacyPass", "HardwareLoopsPass()",
     "llvm/CodeGen/HardwareLoops.h", CommonTwin::Function},
    {"createLICMPass", "LICMPass(LICMOptions()), /*UseMemorySSA=*/true",
     "llvm/Transforms/Scalar/LICM.h", CommonTwin::Loop},
    {"createSROAPass",
     "SROAPass(SROAOptions(@0 ? SROAOptions::PreserveCFG : "
     "SROAOptions::ModifyCFG, @1))",
     "llvm/Transforms/Scalar/SROA.h", CommonTwin::Function},
};

/// What the legacy manager runs for a pass that requires one of these.
inline constexpr CommonTwin Prerequisites[] = {
    {"LoopSimplifyID", "LoopSimplifyPass()",
     "llvm/Transforms/Utils/LoopSimplify.h", CommonTwin::Function},
    {"LCSSAID", "LCSSAPass()", "llvm/Transforms/Utils/LCSSA.h",
     CommonTwin::Function},
    {"LCSSAWrapperPass", "LCSSAPass()", "llvm/Transforms/Utils/LCSSA.h",
     CommonTwin::Function},
    {"UnreachableMachineBlockElimID", "UnreachableMachineBlockElimPass()"},
};

using NamePair = std::pair<llvm::StringLiteral, llvm::StringLiteral>;

/// Nothing if \p Table lacks \p Name.
inline llvm::StringRef lookUp(llvm::ArrayRef<NamePair> Table,
                              llvm::StringRef Name) {
  for (const auto &[Key, Value] : Table)
    if (Key == Name)
      return Value;
  return "";
}

/// How a builder learns what these methods of TargetPassConfig say.
inline constexpr NamePair ConfigQueries[] = {
    {"getEnableSinkAndFold", "Opt.EnableSinkAndFold"},
    {"getEnableTailMerge", "Opt.EnableTailMerge"},
    {"getOptimizeRegAlloc",
     "(Opt.OptimizeRegAlloc == cl::boolOrDefault::BOU_TRUE)"},
    {"isCustomizedRegAlloc", "(Opt.RegAlloc > RegAllocType::Default)"},
    {"usingDefaultRegAlloc", "(Opt.RegAlloc == RegAllocType::Unset)"}};

/// An analysis that has no port, and that passes only use if it is at hand. The
/// builder refuses the flag which adds it.
inline constexpr llvm::StringLiteral AbsentAnalysis =
    "BasicBlockMatchingAndInference";

/// How a printer gets these under either manager.
inline constexpr NamePair PrinterGetters[] = {
    {"MachineDominatorTreeWrapperPass", "GetMDT(*MF)"},
    {"MachineLoopInfoWrapperPass", "GetMLI(*MF)"},
    {"MachineModuleInfoWrapperPass", "GetMMI()"},
    {"MachineOptimizationRemarkEmitterPass", "GetORE(*MF)"}};

/// A member of AsmPrinter that only some printers set, as it changes the
/// sections of constants.
struct PrinterMember {
  llvm::StringLiteral Wrapper, Analysis, Header, Setting;
};
inline constexpr PrinterMember PrinterMembers[] = {
    {"ProfileSummaryInfoWrapperPass", "ProfileSummaryAnalysis",
     "llvm/Analysis/ProfileSummaryInfo.h", "PSI = Result"},
    {"StaticDataProfileInfoWrapperPass", "StaticDataProfileInfoAnalysis",
     "llvm/Analysis/StaticDataProfileInfo.h",
     "SDPI = &Result->getStaticDataProfileInfo()"}};

/// The members of LoopStandardAnalysisResults, by their analyses.
inline constexpr NamePair LoopResults[] = {{"AAManager", "AA"},
                                           {"AssumptionAnalysis", "AC"},
                                           {"DominatorTreeAnalysis", "DT"},
                                           {"LoopAnalysis", "LI"},
                                           {"ScalarEvolutionAnalysis", "SE"},
                                           {"TargetIRAnalysis", "TTI"},
                                           {"TargetLibraryAnalysis", "TLI"}};

/// The base of the passes that make thunks. Each of its template's arguments
/// has `init(M)` and `run(MMI, MF)`, and it only calls those.
inline constexpr llvm::StringLiteral ThunkBase = "ThunkInserterPass";

/// What llvm-patches adds, for passes that find or make machine functions.
inline constexpr llvm::StringLiteral Gatherer = "gatherMachineFunctions";
inline constexpr llvm::StringLiteral GatheringPass =
    "GatherMachineFunctionsPass";
inline constexpr llvm::StringLiteral GathererHeader =
    "llvm/CodeGen/MachineFunctionAnalysis.h";

/// Only a backend that calls this runs the outliner.
inline constexpr llvm::StringLiteral OutlinerSwitch = "setMachineOutliner";
inline constexpr llvm::StringLiteral OutlinerMaker =
    "createMachineOutlinerPass";
inline constexpr llvm::StringLiteral OutlinerPlaceholder =
    "MachineOutlinerPass";

inline constexpr llvm::StringLiteral BarrierMaker = "createBarrierNoopPass";

/// Where the builder chooses an allocator, and the choice that it lacks.
inline constexpr llvm::StringLiteral GreedyCase =
    "    case RegAllocType::Greedy:\n";
inline constexpr llvm::StringLiteral BasicCase =
    "    case RegAllocType::Basic:\n";
inline constexpr llvm::StringLiteral BasicAllocatorMaker = "RABasicID";

/// The builder's names for TargetPassConfig's hooks, where they differ.
inline constexpr NamePair BuilderNames[] = {
    {"addRegAssignAndRewriteFast", "addRegAssignmentFast"},
    {"addRegAssignAndRewriteOptimized", "addRegAssignmentOptimized"}};

/// Hooks that a builder always calls, in their order.
inline constexpr llvm::StringLiteral HookOrder[] = {
    "addIRPasses",    "addPreISel",      "addInstSelector",
    "addPreRegAlloc", "addPostRegAlloc", "addPreSched2",
    "addPreEmitPass", "addPreEmitPass2", "addAsmPrinter"};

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
    "gc-analysis", "regallocscoringpass", "windows-secure-hot-patch"};

/// What CodeGenPassBuilder.h needs to link.
inline constexpr llvm::StringLiteral BuilderComponents[] = {
    "Analysis", "AsmPrinter", "CodeGen", "Core",   "IRPrinter",     "MC",
    "ObjCARC",  "Scalar",     "Support", "Target", "TransformUtils"};

} // namespace passport::compat

#endif // PASSPORT_COMPAT_COMMONPASSES_H
