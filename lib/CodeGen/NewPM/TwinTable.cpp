#include "NewPM/TwinTable.h"
#include "Compat/LegacySchedule.h"
#include "Compat/PassArguments.h"
#include "llvm/CodeGen/MachineCopyPropagation.h"
#include "llvm/CodeGen/RegAllocFast.h"
#include "llvm/CodeGen/RegAllocGreedyPass.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

static const TargetMachine &machineOf(const TwinSource &From) {
  return From.Config.getTM<TargetMachine>();
}

/// Of several rounds of allocation, only the last removes virtual registers.
static bool isLastRound(const TwinSource &From) {
  return compat::propertiesOf(
             static_cast<const MachineFunctionPass &>(From.Legacy))
      .Sets.hasNoVRegs();
}

static std::string optLevel(const TwinSource &From) {
  return "O" + std::to_string(static_cast<int>(From.Config.getOptLevel()));
}

static std::string winEHDemotion(const TwinSource &From) {
  return machineOf(From).getMCAsmInfo()->getExceptionHandlingType() ==
                 ExceptionHandling::Wasm
             ? "demote-catchswitch-only"
             : "";
}

static std::string entryValues(const TwinSource &From) {
  return machineOf(From).Options.ShouldEmitDebugEntryValues()
             ? "emit-debug-entry-values"
             : "";
}

static std::string sinkAndFold(const TwinSource &From) {
  return From.Config.getEnableSinkAndFold() ? "enable-sink-fold" : "";
}

static std::string branchTailMerge(const TwinSource &From) {
  return From.Config.getEnableTailMerge() ? "enable-tail-merge" : "";
}

static std::string placementTailMerge(const TwinSource &From) {
  return From.Config.getEnableTailMerge() ? "tail-merge" : "no-tail-merge";
}

static std::string clearVirtualRegisters(const TwinSource &From) {
  return isLastRound(From) ? "clear-vregs" : "no-clear-vregs";
}

static StringRef nameOfFilter(const RegAllocFilterFunc &Filter) {
  return Filter ? "some" : "all";
}

static void addGreedy(MachineFunctionPassManager &PM, const TwinSource &From) {
  RegAllocFilterFunc Filter = compat::getGreedyFilter(From.Legacy);
  PM.addPass(RAGreedyPass({Filter, nameOfFilter(Filter)}));
}

static void addFast(MachineFunctionPassManager &PM, const TwinSource &From) {
  RegAllocFilterFunc Filter = compat::getFastFilter(From.Legacy);
  PM.addPass(
      RegAllocFastPass({Filter, nameOfFilter(Filter), isLastRound(From)}));
}

static void addCopyPropagation(MachineFunctionPassManager &PM,
                               const TwinSource &From) {
  PM.addPass(MachineCopyPropagationPass(compat::usesTargetCopies(From.Legacy)));
}

constexpr StringLiteral Unreadable =
    "the arguments that the target gave it cannot be read back";
constexpr StringLiteral WastedFrequencies =
    "its twin computes block frequencies even where it uses none";
constexpr StringLiteral RegisterUsage =
    "the legacy manager holds the register usage that -print-regusage prints";

constexpr unsigned Unconditional = Twin::Unconditional;
constexpr unsigned KnowsOptNone = Twin::KnowsOptNone;
constexpr unsigned LeavesDecisions = Twin::LeavesDecisions;
constexpr unsigned CannotBeMade = Twin::CannotBeMade;
constexpr unsigned CannotBeAdapted = Twin::CannotBeAdapted;
constexpr unsigned LosesRoots = Twin::LosesRoots;
constexpr unsigned MissesBlockProfile = Twin::MissesBlockProfile;
constexpr unsigned Misnamed = Twin::Misnamed;
constexpr unsigned Underclaims = Twin::Underclaims;

static constexpr Twin ignoring(StringLiteral Option, Twin T) {
  T.Ignores = Option;
  return T;
}

constexpr Twin Table[] = {
    {"RegUsageInfoCollector", 0, "reg-usage-collector", RegisterUsage},
    {"always-inline", Unconditional},
    {"amdgpu-always-inline", Unconditional},
    {"amdgpu-annotate-uniform"},
    {"amdgpu-atomic-optimizer", CannotBeMade, "", Unreadable},
    {"amdgpu-codegenprepare"},
    {"amdgpu-export-kernel-runtime-handles", Unconditional},
    {"amdgpu-image-intrinsic-opt"},
    {"amdgpu-insert-delay-alu"},
    {"amdgpu-isel", CannotBeMade, "",
     "it needs a module analysis that only its own target can request"},
    {"amdgpu-late-codegenprepare"},
    {"amdgpu-lower-buffer-fat-pointers", Unconditional},
    {"amdgpu-lower-ctor-dtor", Unconditional},
    {"amdgpu-lower-exec-sync", Unconditional},
    {"amdgpu-lower-intrinsics", Unconditional},
    {"amdgpu-lower-kernel-arguments", Unconditional},
    {"amdgpu-lower-module-lds", Unconditional},
    {"amdgpu-lower-vgpr-encoding", Unconditional},
    {"amdgpu-mark-last-scratch-load"},
    {"amdgpu-nsa-reassign"},
    {"amdgpu-pre-ra-long-branch-reg", Unconditional},
    {"amdgpu-pre-ra-optimizations"},
    {"amdgpu-preload-kern-arg-prolog"},
    {"amdgpu-preload-kernel-arguments"},
    {"amdgpu-prepare-agpr-alloc"},
    {"amdgpu-printf-runtime-binding", Unconditional},
    {"amdgpu-promote-alloca"},
    {"amdgpu-remove-incompatible-functions", Unconditional},
    {"amdgpu-reserve-wwm-regs", Unconditional},
    {"amdgpu-rewrite-agpr-copy-mfma"},
    {"amdgpu-rewrite-undef-for-phi", Unconditional},
    {"amdgpu-set-wave-priority"},
    {"amdgpu-sw-lower-lds", Unconditional},
    {"amdgpu-uniform-intrinsic-combine"},
    {"amdgpu-unify-divergent-exit-nodes", Unconditional},
    {"amdgpu-wait-sgpr-hazards", Unconditional},
    {"atomic-expand", Unconditional},
    {"block-placement", 0, "", "", placementTailMerge},
    {"branch-folder", 0, "", "", branchTailMerge},
    {"branch-relaxation", Unconditional},
    {"callbrprepare", Unconditional, "callbr-prepare"},
    {"canon-freeze", CannotBeMade, "", LoopPassReason},
    {"codegenprepare", MissesBlockProfile},
    {"complex-deinterleaving"},
    {"consthoist"},
    {"dce"},
    {"dead-mi-elimination"},
    {"detect-dead-lanes", Unconditional},
    {"dwarf-eh-prepare", Unconditional},
    {"early-cse"},
    {"early-ifcvt"},
    {"early-machinelicm"},
    {"early-tailduplication"},
    {"expand-ir-insts", 0, "", "", optLevel},
    {"expand-memcmp"},
    {"expand-reductions", Unconditional},
    {"expand-variadics", CannotBeMade, "", Unreadable},
    {"fentry-insert", Unconditional},
    {"finalize-isel", Unconditional},
    {"fix-irreducible", Unconditional},
    {"fixup-statepoint-caller-saved"},
    {"flattencfg", 0, "flatten-cfg"},
    {"gc-empty-basic-blocks"},
    {"gc-lowering", Unconditional | LosesRoots},
    {"gcn-create-vopd"},
    {"gcn-dpp-combine"},
    {"generic-to-nvvm", Unconditional},
    {"global-merge", CannotBeMade, "", Unreadable},
    {"greedy", Unconditional | Underclaims, "", "", nullptr, addGreedy},
    {"gvn", CannotBeMade, "", Unreadable},
    {"hardware-loops", CannotBeMade, "", Unreadable},
    {"indirectbr-expand", Unconditional},
    {"infer-address-spaces", CannotBeMade, "", Unreadable},
    {"init-undef", Unconditional},
    {"instsimplify"},
    ignoring("lower-interleaved-accesses", {"interleaved-access"}),
    ignoring("disable-interleaved-load-combine", {"interleaved-load-combine"}),
    {"jmc-instrumenter", Unconditional},
    {"lcssa", Unconditional},
    {"licm", CannotBeMade, "", LoopPassReason},
    {"livedebugvalues", Unconditional, "live-debug-values", "", entryValues},
    {"load-store-vectorizer"},
    {"localstackalloc", Unconditional},
    {"loop-data-prefetch"},
    {"loop-reduce", CannotBeMade, "", LoopPassReason},
    {"loop-simplify", Unconditional},
    {"loop-term-fold", CannotBeMade, "", LoopPassReason},
    {"lower-emutls"},
    {"lower-global-dtors", Unconditional},
    {"lowerinvoke", Unconditional, "lower-invoke"},
    {"lowerswitch", Unconditional, "lower-switch"},
    {"machine-cp", 0, "", "", nullptr, addCopyPropagation},
    {"machine-cse"},
    {"machine-latecleanup"},
    {"machine-sanmd", Unconditional},
    {"machine-scheduler"},
    {"machine-sink", 0, "", "", sinkAndFold},
    {"machinelicm"},
    {"machineverifier", Unconditional, "verify",
     "its reports would not name the pass at fault"},
    {"mergeicmps"},
    {"nary-reassociate"},
    {"nvptx-ir-peephole"},
    {"nvptx-lower-args", Unconditional},
    {"nvptx-lower-ctor-dtor", Unconditional},
    {"nvptx-tag-invariant-loads"},
    {"nvvm-reflect", CannotBeMade, "", Unreadable},
    {"objc-arc-contract"},
    {"opt-phis"},
    {"partially-inline-libcalls"},
    {"patchable-function", Unconditional},
    {"peephole-opt"},
    {"phi-node-elimination", Unconditional},
    {"post-RA-hazard-rec", Unconditional},
    {"post-RA-sched"},
    {"post-inline-ee-instrument", Unconditional, "ee-instrument<post-inline>"},
    {"postmisched"},
    {"postra-machine-sink"},
    {"postrapseudos", Unconditional, "post-ra-pseudos"},
    {"pre-isel-intrinsic-lowering", Unconditional},
    {"print-machine-cycles", Unconditional | CannotBeAdapted,
     "print<machine-cycles>"},
    {"processimpdefs", Unconditional, "process-imp-defs"},
    {"prologepilog", Unconditional, "prolog-epilog"},
    {"reg-usage-propagation", 0, "", RegisterUsage},
    {"regallocfast", Unconditional, "", "", nullptr, addFast},
    {"register-coalescer", Unconditional},
    {"remove-loads-into-fake-uses"},
    {"removeredundantdebugvalues", Unconditional,
     "remove-redundant-debug-values"},
    {"rename-independent-subregs", Unconditional},
    {"replace-with-veclib", Unconditional},
    {"rewrite-partial-reg-uses", 0, "amdgpu-rewrite-partial-reg-uses"},
    {"riscv-codegenprepare"},
    {"safe-stack", Unconditional | Twin::AsksForHandBuilt},
    {"scalarize-masked-mem-intrin", Unconditional},
    {"select-optimize"},
    {"separate-const-offset-from-gep", CannotBeMade, "", Unreadable},
    {"shadow-stack-gc-lowering", CannotBeMade, "", "its twin is a module pass"},
    {"shrink-wrap"},
    {"si-annotate-control-flow", Unconditional},
    {"si-fix-sgpr-copies", Unconditional | Underclaims},
    {"si-fix-vgpr-copies", Unconditional},
    {"si-fold-operands"},
    {"si-form-memory-clauses"},
    {"si-i1-copies", Unconditional},
    {"si-insert-hard-clauses"},
    {"si-insert-waitcnts", Unconditional},
    {"si-late-branch-lowering", Unconditional},
    {"si-load-store-opt"},
    {"si-lower-control-flow", Unconditional},
    {"si-lower-sgpr-spills", Unconditional},
    {"si-lower-wwm-copies", Unconditional},
    {"si-memory-legalizer", Unconditional},
    {"si-mode-register", Unconditional},
    {"si-opt-vgpr-liverange"},
    {"si-optimize-exec-masking"},
    {"si-optimize-exec-masking-pre-ra"},
    {"si-peephole-sdwa"},
    {"si-post-ra-bundler"},
    {"si-pre-allocate-wwm-regs", Unconditional},
    {"si-pre-emit-peephole"},
    {"si-shrink-instructions"},
    {"si-wqm", Unconditional},
    {"simplifycfg", CannotBeMade, "", Unreadable},
    {"sink"},
    {"sjlj-eh-prepare", Unconditional},
    {"slsr"},
    {"speculative-execution", CannotBeMade, "", Unreadable},
    {"spirv-cbuffer-access", Unconditional},
    {"spirv-legalize-zero-size-arrays", Unconditional},
    {"spirv-pushconstant-access", Unconditional},
    {"sroa", CannotBeMade, "", Unreadable},
    {"stack-coloring"},
    {"stack-frame-layout", Unconditional},
    {"stack-protector", Unconditional | LeavesDecisions},
    {"stack-slot-coloring"},
    {"structurizecfg", CannotBeMade, "", RegionPassReason},
    {"tailduplication"},
    {"tilepreconfig", Unconditional, "x86-pre-tile-config"},
    {"twoaddressinstruction", KnowsOptNone, "two-address-instruction"},
    {"type-promotion", 0, "typepromotion"},
    {"unify-loop-exits", Unconditional},
    {"unreachable-mbb-elimination", Unconditional},
    {"unreachableblockelim", Unconditional},
    {"verify", Unconditional, "",
     "its twin checks the module's metadata again for each function"},
    {"virtregrewriter", Unconditional | Underclaims, "virt-reg-rewriter", "",
     clearVirtualRegisters},
    {"wasm-eh-prepare", Unconditional},
    {"win-eh-prepare", Unconditional, "", "", winEHDemotion},
    {"x86-avoid-sfb"},
    {"x86-avoid-trailing-call", Unconditional},
    {"x86-cf-opt"},
    {"x86-cmov-conversion"},
    {"x86-compress-evex", Unconditional},
    {"x86-domain-reassignment"},
    {"x86-dyn-alloca-expander", Unconditional},
    {"x86-expand-pseudo", Unconditional},
    {"x86-fast-pre-tile-config", Unconditional},
    {"x86-fast-tile-config", Unconditional},
    {"x86-fixup-bw-insts"},
    {"x86-fixup-inst-tuning", Unconditional},
    {"x86-fixup-leas", 0, "", WastedFrequencies},
    {"x86-fixup-setcc", Unconditional},
    {"x86-fixup-vector-constants", Unconditional | Misnamed},
    {"x86-flags-copy-lowering", Unconditional},
    {"x86-fp-stackifier", Unconditional},
    {"x86-isel", KnowsOptNone | LosesRoots, "", WastedFrequencies},
    {"x86-lower-amx-intrinsics", Unconditional},
    {"x86-lower-amx-type", Unconditional},
    {"x86-lower-tile-copy", Unconditional},
    {"x86-optimize-leas"},
    {"x86-partial-reduction"},
    {"x86-suppress-apx-for-relocation", Unconditional},
    {"x86-tile-config", Unconditional | Underclaims},
    {"xray-instrumentation", Unconditional},
};

ArrayRef<Twin> passport::getTwins() { return Table; }

const Twin *passport::findTwin(StringRef Name) {
  const Twin *Found =
      partition_point(Table, [&](const Twin &T) { return T.Name < Name; });
  return Found != std::end(Table) && Found->Name == Name ? Found : nullptr;
}

std::string Twin::getText(const TwinSource &From) const {
  std::string Result = (Text.empty() ? Name : Text).str();
  std::string Given = Parameters ? Parameters(From) : "";
  return Given.empty() ? Result : Result + "<" + Given + ">";
}
