// One test per patch, chosen by the only argument. A test prints each
// expectation that does not hold, and exits with 1 if there was any.
//
// The tests share a file so that one unpatched build serves them all. It must
// therefore compile with any subset of the patches.

// First, so that an include missing from a patch is an error.
#include "llvm/Passes/CodeGenPassBuilder.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/MachineFunctionAnalysis.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include <type_traits>

using namespace llvm;

static bool Failed = false;

static void expect(bool Holds, const Twine &Otherwise) {
  if (Holds)
    return;
  outs() << Otherwise << '\n';
  Failed = true;
}

static std::unique_ptr<TargetMachine> makeHostTarget() {
  Triple Host(sys::getProcessTriple());
  std::string Problem;
  const Target *T = TargetRegistry::lookupTarget(Host, Problem);
  if (!T)
    reportFatalUsageError(Twine(Problem));
  return std::unique_ptr<TargetMachine>(
      T->createTargetMachine(Host, "", "", TargetOptions(), std::nullopt));
}

namespace {

/// Stands in for instruction selection: greedy needs no more than a block.
struct SelectNothing : PassInfoMixin<SelectNothing> {
  PreservedAnalyses run(MachineFunction &MF, MachineFunctionAnalysisManager &) {
    MF.push_back(MF.CreateMachineBasicBlock());
    MF.getProperties().setNoPHIs();
    return getMachineFunctionPassPreservedAnalyses();
  }
};

/// LLVM's pipeline, with no machine passes but those of register allocation.
class Builder : public CodeGenPassBuilder<Builder, TargetMachine> {
public:
  using CodeGenPassBuilder::CodeGenPassBuilder;

  /// Leaves out the passes round the allocator, which cache analyses too.
  bool AllocatorOnly = false;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): CRTP hooks.
  void addPreISel(PassManagerWrapper &) const {}
  void addAsmPrinter(PassManagerWrapper &, const CreateMCStreamer &) const {}

  Error addInstSelector(PassManagerWrapper &PMW) const {
    addMachineFunctionPass(SelectNothing(), PMW);
    return Error::success();
  }

  Error addIRTranslator(PassManagerWrapper &) const {
    return createStringError("GlobalISel");
  }

  Error addMachinePasses(PassManagerWrapper &PMW) const {
    if (AllocatorOnly)
      addRegAllocPass(PMW, /*Optimized=*/true);
    else
      addOptimizedRegAlloc(PMW);
    return Error::success();
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

/// A module for the host, and what it takes to run a pipeline on it.
struct Compilation {
  LLVMContext Context;
  std::unique_ptr<TargetMachine> TM = makeHostTarget();
  Module M{"test", Context};
  MachineModuleInfo MMI{TM.get()};
  PassInstrumentationCallbacks PIC;
  MachineFunctionAnalysisManager MFAM;
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB{TM.get(), PipelineTuningOptions(), std::nullopt, &PIC};
  ModulePassManager MPM;
  // From the library, which was built with the unpatched layout.
  CGPassBuilderOption Options = getCGPassBuilderOption();

  Error build(bool AllocatorOnly = false) {
    Builder B(*TM, Options, &PIC);
    B.AllocatorOnly = AllocatorOnly;
    raw_null_ostream Out;
    return B.buildPipeline(MPM, Out, nullptr, CodeGenFileType::Null);
  }

  /// Compiles two functions, and calls \p Inspect as greedy starts on each.
  void runGreedy(function_ref<void(MachineFunction &)> Inspect) {
    M.setTargetTriple(TM->getTargetTriple());
    M.setDataLayout(TM->createDataLayout());
    IRBuilder<> IR(Context);
    for (StringRef Name : {"f", "g"}) {
      Function *F = Function::Create(FunctionType::get(IR.getVoidTy(), false),
                                     Function::ExternalLinkage, Name, M);
      IR.SetInsertPoint(BasicBlock::Create(Context, "", F));
      IR.CreateRetVoid();
    }

    MAM.registerPass([&] { return MachineModuleAnalysis(MMI); });
    PB.registerModuleAnalyses(MAM);
    PB.registerCGSCCAnalyses(CGAM);
    PB.registerFunctionAnalyses(FAM);
    PB.registerLoopAnalyses(LAM);
    PB.registerMachineFunctionAnalyses(MFAM);
    PB.crossRegisterProxies(LAM, FAM, CGAM, MAM, &MFAM);

    unsigned Runs = 0;
    PIC.registerBeforeNonSkippedPassCallback([&](StringRef Pass, Any Unit) {
      if (Pass != RAGreedyPass::name())
        return;
      ++Runs;
      Inspect(*const_cast<MachineFunction *>(
          any_cast<const MachineFunction *>(Unit)));
    });
    Options.DisableVerify = true;
    cantFail(build(/*AllocatorOnly=*/true));
    MPM.run(M, MAM);
    expect(Runs == M.size(), "greedy ran " + Twine(Runs) + " times");
  }
};

struct EvictionProvider : RegAllocEvictionAdvisorProvider {
  explicit EvictionProvider(LLVMContext &Context)
      : RegAllocEvictionAdvisorProvider(AdvisorMode::Release, Context) {}

  // Greedy asks for no advisor where there is nothing to allocate.
  std::unique_ptr<RegAllocEvictionAdvisor>
  getAdvisor(const MachineFunction &, const RAGreedy &,
             MachineBlockFrequencyInfo *, MachineLoopInfo *) override {
    return nullptr;
  }
};

struct PriorityProvider : RegAllocPriorityAdvisorProvider {
  PriorityProvider() : RegAllocPriorityAdvisorProvider(AdvisorMode::Release) {}

  std::unique_ptr<RegAllocPriorityAdvisor> getAdvisor(const MachineFunction &,
                                                      const RAGreedy &,
                                                      SlotIndexes &) override {
    return nullptr;
  }
};

} // namespace

static void expectAdvisorsCached(StringRef Path, RegAllocType Allocator) {
  Compilation C;
  C.Options.RegAlloc = Allocator;
  bool Eviction = true, Priority = true, Indexes = true;
  C.runGreedy([&](MachineFunction &MF) {
    Eviction &= !!C.MFAM.getCachedResult<RegAllocEvictionAdvisorAnalysis>(MF);
    Priority &= !!C.MFAM.getCachedResult<RegAllocPriorityAdvisorAnalysis>(MF);
    Indexes &= !!C.MFAM.getCachedResult<SlotIndexesAnalysis>(MF);
  });
  expect(Eviction, Path + " greedy: no eviction advisor cached");
  expect(Priority, Path + " greedy: no priority advisor cached");
  expect(Indexes || !Priority, Path + " greedy: priority without slot indexes");
}

static void testRequireAdvisorAnalyses() {
  expectAdvisorsCached("default", RegAllocType::Unset);
  expectAdvisorsCached("explicit", RegAllocType::Greedy);
}

static void testColourStackSlotsOnce() {
  Compilation C;
  cantFail(C.build());
  std::string Pipeline;
  raw_string_ostream OS(Pipeline);
  C.MPM.printPipeline(OS, [](StringRef Class) { return Class; });
  size_t Count = StringRef(Pipeline).count(StackSlotColoringPass::name());
  expect(Count == 1, "stack slots are coloured " + Twine(Count) + " times");
}

using ISelField = decltype(CGPassBuilderOption::EnableFastISelOption);
static_assert(sizeof(ISelField) == sizeof(std::optional<bool>) &&
                  alignof(ISelField) == alignof(std::optional<bool>) &&
                  std::is_trivially_copyable_v<ISelField>,
              "the library fills these fields with the unpatched layout");

static std::string selector(Compilation &C) {
  if (Error Stopped = C.build())
    return toString(std::move(Stopped));
  return C.TM->Options.EnableFastISel ? "FastISel" : "SelectionDAG";
}

static void testHonourFalseISelFlags() {
  // Assigning the cl::opt itself is what getCGPassBuilderOption() does.
  static cl::opt<cl::boolOrDefault> Flag("test-isel-flag");
  enum Default { DAG, Fast, Global };
  struct Case {
    StringRef Name;
    Default TargetDefault;
    ISelField CGPassBuilderOption::*Field;
    cl::boolOrDefault Value;
    StringRef Want;
  };
  constexpr auto FastISel = &CGPassBuilderOption::EnableFastISelOption;
  constexpr auto GlobalISel = &CGPassBuilderOption::EnableGlobalISelOption;
  const Case Cases[] = {
      {"-fast-isel", DAG, FastISel, cl::BOU_TRUE, "FastISel"},
      {"-fast-isel=false", DAG, FastISel, cl::BOU_FALSE, "SelectionDAG"},
      {"-O0", Fast, FastISel, cl::BOU_UNSET, "FastISel"},
      {"-O0 -fast-isel=false", Fast, FastISel, cl::BOU_FALSE, "SelectionDAG"},
      {"-global-isel", DAG, GlobalISel, cl::BOU_TRUE, "GlobalISel"},
      {"-global-isel=false", DAG, GlobalISel, cl::BOU_FALSE, "SelectionDAG"},
      {"a GlobalISel target", Global, GlobalISel, cl::BOU_UNSET, "GlobalISel"},
  };
  for (const Case &Each : Cases) {
    Compilation C;
    if (Each.TargetDefault == Fast)
      C.TM->setOptLevel(CodeGenOptLevel::None);
    C.TM->setGlobalISel(Each.TargetDefault == Global);
    Flag = Each.Value;
    if (Each.Value != cl::BOU_UNSET)
      C.Options.*Each.Field = Flag;
    std::string Got = selector(C);
    expect(Got == Each.Want, Each.Name + " selects " + Got);
  }

  // A plain false reaches the builder intact, so this isolates its own fault.
  Compilation C;
  C.TM->setGlobalISel(true);
  C.Options.EnableGlobalISelOption = false;
  std::string Got = selector(C);
  expect(Got == "SelectionDAG", "false on a GlobalISel target selects " + Got);
}

template <typename AnalysisT, typename ProviderT>
static void expectProviderServed(StringRef Kind, Compilation &C,
                                 std::unique_ptr<ProviderT> Provider) {
  if constexpr (std::is_constructible_v<AnalysisT, decltype(Provider)>) {
    const ProviderT *Ours = Provider.get();
    C.MFAM.registerPass([&] { return AnalysisT(std::move(Provider)); });
    C.runGreedy([&](MachineFunction &MF) {
      expect(C.MFAM.getResult<AnalysisT>(MF).Provider == Ours,
             "the " + Kind + " analysis replaced its provider");
    });
  } else {
    expect(false, "the " + Kind + " analysis takes no provider");
  }
}

static void testAcceptAdvisorProviders() {
  Compilation ForEviction, ForPriority;
  expectProviderServed<RegAllocEvictionAdvisorAnalysis>(
      "eviction", ForEviction,
      std::make_unique<EvictionProvider>(ForEviction.Context));
  expectProviderServed<RegAllocPriorityAdvisorAnalysis>(
      "priority", ForPriority, std::make_unique<PriorityProvider>());
}

int main(int Argc, char **Argv) {
  auto *Test = StringSwitch<void (*)()>(Argc == 2 ? Argv[1] : "")
                   .Case("require-advisor-analyses", testRequireAdvisorAnalyses)
                   .Case("colour-stack-slots-once", testColourStackSlotsOnce)
                   .Case("honour-false-isel-flags", testHonourFalseISelFlags)
                   .Case("accept-advisor-providers", testAcceptAdvisorProviders)
                   .Default(nullptr);
  if (!Test) {
    errs() << "usage: " << Argv[0] << " TEST\n";
    return 2;
  }
  InitializeNativeTarget();
  Test();
  return Failed ? 1 : 0;
}
