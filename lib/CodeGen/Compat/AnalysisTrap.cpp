#include "Compat/AnalysisTrap.h"
#include "Compat/ManagerMembers.h"

using namespace llvm;

namespace passport::compat {

template <typename UnitT>
struct AnalysisTraps::Trap final
    : llvm::detail::AnalysisPassConcept<
          UnitT, typename AnalysisManager<UnitT>::Invalidator> {
  using Result = llvm::detail::AnalysisResultConcept<
      UnitT, typename AnalysisManager<UnitT>::Invalidator>;

  Trap(AnalysisTraps &Owner, StringRef Name) : Owner(Owner), Name(Name) {}

  std::unique_ptr<Result> run(UnitT &, AnalysisManager<UnitT> &) override {
    // LLVM's own twins run unguarded, and ask only for what LLVM registers.
    if (!Owner.Exit)
      reportFatalInternalError("the analysis " + Twine(Name) +
                               " is not registered");
    Owner.Sprung = Name;
    std::longjmp(*Owner.Exit, 1);
  }
  StringRef name() const override { return "unregistered"; }

  AnalysisTraps &Owner;
  std::string Name;
};

void AnalysisTraps::add(FunctionAnalysisManager &FAM,
                        MachineFunctionAnalysisManager &MFAM, AnalysisKey *Key,
                        StringRef Name) {
  analysesOf(FAM).try_emplace(Key,
                              std::make_unique<Trap<Function>>(*this, Name));
  analysesOf(MFAM).try_emplace(
      Key, std::make_unique<Trap<MachineFunction>>(*this, Name));
}

std::optional<std::string> AnalysisTraps::run(function_ref<void()> Body) {
  std::jmp_buf Here;
  Exit = &Here;
  if (setjmp(Here) == 0)
    Body();
  Exit = nullptr;
  return std::exchange(Sprung, std::nullopt);
}

} // namespace passport::compat
