// What Passport needs of the new pass manager beyond its public interface.

#ifndef PASSPORT_COMPAT_NEWPASSMANAGER_H
#define PASSPORT_COMPAT_NEWPASSMANAGER_H

#include "llvm/CodeGen/MachinePassManager.h"

namespace llvm {
class PMTopLevelManager;
} // namespace llvm

namespace passport::compat {

/// A pass whose name is not tied to its type.
template <typename UnitT>
using AnyPass = llvm::detail::PassConcept<UnitT, llvm::AnalysisManager<UnitT>>;

/// A pass that answers for another. Heirs override what they change.
template <typename UnitT> class WrappingPass : public AnyPass<UnitT> {
public:
  using Pointer = std::unique_ptr<AnyPass<UnitT>>;

  explicit WrappingPass(Pointer Inner) : Inner(std::move(Inner)) {}

  llvm::PreservedAnalyses run(UnitT &Unit,
                              llvm::AnalysisManager<UnitT> &AM) override {
    return Inner->run(Unit, AM);
  }
  void printPipeline(
      llvm::raw_ostream &OS,
      llvm::function_ref<llvm::StringRef(llvm::StringRef)> MapName) override {
    Inner->printPipeline(OS, MapName);
  }
  llvm::StringRef name() const override { return Inner->name(); }
  bool isRequired() const override { return Inner->isRequired(); }

protected:
  Pointer Inner;
};

template <typename UnitT>
std::vector<std::unique_ptr<AnyPass<UnitT>>> &
passesOf(llvm::PassManager<UnitT> &PM) {
  struct Heir : llvm::PassManager<UnitT> {
    using llvm::PassManager<UnitT>::Passes;
  };
  return PM.*&Heir::Passes;
}

/// The number of results that \p AM holds, for all units. It takes no time.
unsigned countResults(const llvm::FunctionAnalysisManager &AM);
unsigned countResults(const llvm::MachineFunctionAnalysisManager &AM);

using KeyVisitor = llvm::function_ref<void(llvm::AnalysisKey *)>;
void forEachResult(const llvm::FunctionAnalysisManager &AM, llvm::Function &F,
                   KeyVisitor Visit);
void forEachResult(const llvm::MachineFunctionAnalysisManager &AM,
                   llvm::MachineFunction &MF, KeyVisitor Visit);

/// Whether \p AM has that result for \p Unit.
template <typename UnitT>
bool holds(const llvm::AnalysisManager<UnitT> &AM, UnitT &Unit,
           llvm::AnalysisKey *Key) {
  bool Found = false;
  forEachResult(AM, Unit, [&](llvm::AnalysisKey *K) { Found |= K == Key; });
  return Found;
}

bool isRegistered(const llvm::MachineFunctionAnalysisManager &AM,
                  llvm::AnalysisKey *Key);

/// Registers the library and cost-model analyses as the host configured their
/// legacy wrappers, which offer no way to read that back.
void copyHostAnalyses(llvm::PMTopLevelManager &From, const llvm::Module &M,
                      llvm::FunctionAnalysisManager &FAM,
                      llvm::ModuleAnalysisManager &MAM);

/// Has \p Run compute the result of LLVM's \p AnalysisT. The manager will read
/// the stand-in's \p ResultT as AnalysisT's, so it must start with one.
template <typename AnalysisT, typename ResultT = typename AnalysisT::Result,
          typename UnitT, typename FnT>
void registerStandIn(llvm::AnalysisManager<UnitT> &AM, FnT Run) {
  using Manager = llvm::AnalysisManager<UnitT>;
  struct StandIn {
    using Result = ResultT;
    // NOLINTNEXTLINE(readability-identifier-naming): LLVM's spelling.
    static llvm::AnalysisKey *ID() { return AnalysisT::ID(); }
    static llvm::StringRef name() { return AnalysisT::name(); }
    Result run(UnitT &Unit, Manager &AM) { return Result{Run(Unit, AM)}; }
    FnT Run;
  };
  using llvm::detail::AnalysisResultModel;
  using Result = typename AnalysisT::Result;
  using Invalidator = typename Manager::Invalidator;
  static_assert(
      sizeof(AnalysisResultModel<UnitT, StandIn, ResultT, Invalidator>) -
          sizeof(ResultT) ==
      sizeof(AnalysisResultModel<UnitT, AnalysisT, Result, Invalidator>) -
          sizeof(Result));
  AM.registerPass([&] { return StandIn{std::move(Run)}; });
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_NEWPASSMANAGER_H
