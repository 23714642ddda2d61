// The passes that take a pipeline from one unit of code to a smaller one.

#ifndef PASSPORT_NEWPM_ADAPTORS_H
#define PASSPORT_NEWPM_ADAPTORS_H

#include "NewPM/FunctionSteps.h"

namespace passport {

using NameMapper = llvm::function_ref<llvm::StringRef(llvm::StringRef)>;

template <typename DerivedT>
struct MandatoryPass : llvm::PassInfoMixin<DerivedT> {
  static bool isRequired() { return true; }

private:
  MandatoryPass() = default;
  friend DerivedT;
};

/// Runs machine passes on the function that MachineModuleInfo owns. That is the
/// one that llc's MIR parser fills and that legacy passes ask for; LLVM's own
/// adaptor would make another.
class MachineCodePassAdaptor : public MandatoryPass<MachineCodePassAdaptor> {
public:
  /// \p IfNoCode settles earlier steps' analyses when the passes do not run.
  MachineCodePassAdaptor(RunState &State,
                         llvm::MachineFunctionPassManager Passes,
                         AnalysisLifetimes IfNoCode)
      : State(&State), Passes(std::move(Passes)),
        IfNoCode(std::move(IfNoCode)) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  void printPipeline(llvm::raw_ostream &OS, NameMapper MapName);

private:
  RunState *State;
  llvm::MachineFunctionPassManager Passes;
  AnalysisLifetimes IfNoCode;
};

/// Runs one EachFunction group on a function, and frees its analyses.
class FunctionGroupPassManager
    : public MandatoryPass<FunctionGroupPassManager> {
public:
  using Factory = std::function<llvm::FunctionPassManager(FunctionTraits)>;

  FunctionGroupPassManager(RunState &State, Factory Make)
      : State(&State), Make(std::move(Make)) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  void printPipeline(llvm::raw_ostream &OS, NameMapper MapName);

private:
  /// Builds them on first use, as most modules have one kind of function.
  llvm::FunctionPassManager &getPasses(FunctionTraits Traits);

  RunState *State;
  Factory Make;
  std::optional<llvm::FunctionPassManager> Passes[FunctionTraits::NumKinds];
};

/// Runs an EachSCC group. It walks the legacy CallGraph, because LazyCallGraph
/// orders the functions differently, and that order is the object's.
class CallGraphPassAdaptor : public MandatoryPass<CallGraphPassAdaptor> {
public:
  struct Member {
    /// An SCC pass, or the manager that Functions replaces.
    llvm::Pass *Legacy;
    std::optional<FunctionGroupPassManager> Functions;
  };

  CallGraphPassAdaptor(RunState &State, llvm::Pass &Manager,
                       std::vector<Member> Members)
      : State(&State), Manager(&Manager), Members(std::move(Members)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  void printPipeline(llvm::raw_ostream &OS, NameMapper MapName);

private:
  RunState *State;
  llvm::Pass *Manager;
  std::vector<Member> Members;
};

/// A module pass: \p Twin, or if that is null the legacy pass. For an
/// EachFunction group, which runs by itself, it only frees what that used.
StepPass<llvm::Module> makeModuleStep(RunState &State, const Step &Planned,
                                      llvm::Pass &Legacy,
                                      StepPass<llvm::Module> Twin);

} // namespace passport

#endif // PASSPORT_NEWPM_ADAPTORS_H
