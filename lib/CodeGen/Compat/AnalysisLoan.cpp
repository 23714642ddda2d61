#include "Compat/AnalysisLoan.h"
#include "Compat/Assumptions.h"
#include "Compat/MachineAnalyses.h"
#include "Compat/PrivateMember.h"

using namespace llvm;

namespace passport::compat {

#define ANALYSIS(RESULT, NEW, WRAPPER, GETTER, MEMBER)                         \
  PASSPORT_EXPOSE(HolderOf##RESULT, WRAPPER::MEMBER);
#include "passport/detail/Analyses.def"

template <typename AnalysisT>
static void *getResult(MachineFunction &MF,
                       MachineFunctionAnalysisManager &AM) {
  return &AM.getResult<AnalysisT>(MF);
}

template <typename AnalysisT>
static void clear(MachineFunction &MF, MachineFunctionAnalysisManager &AM) {
  AM.clearAnalysis<AnalysisT>(MF);
}

template <typename ResultT, typename WrapperT, typename TagT>
static Pass *lend(Pass &Wrapper, void *&Result) {
  auto &Holder = static_cast<WrapperT &>(Wrapper).*memberOf(TagT());
  using HolderT = std::remove_reference_t<decltype(Holder)>;
  constexpr bool Boxed = std::is_same_v<HolderT, std::unique_ptr<ResultT>>;
  static_assert(Boxed || std::is_same_v<HolderT, ResultT> ||
                (std::is_same_v<HolderT, std::optional<ResultT>> &&
                 std::is_same_v<Lendable<ResultT>, ResultWithFlag<ResultT>>));
  uintptr_t Offset = reinterpret_cast<uintptr_t>(&Holder) -
                     reinterpret_cast<uintptr_t>(&Wrapper);
  void *Target = Boxed ? static_cast<void *>(&Result) : Result;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it points outside any object.
  return reinterpret_cast<Pass *>(reinterpret_cast<uintptr_t>(Target) - Offset);
}

ArrayRef<LendableAnalysis> getLendableAnalyses() {
  static constexpr LendableAnalysis Table[] = {
#define ANALYSIS(RESULT, NEW, WRAPPER, ...)                                    \
  {&WRAPPER::ID,   NEW::ID,    NEW::name,                                      \
   getResult<NEW>, clear<NEW>, lend<RESULT, WRAPPER, HolderOf##RESULT>},
#include "passport/detail/Analyses.def"
  };
  return Table;
}

Error checkLoans() {
  static_assert(sizeof(std::unique_ptr<EdgeBundles>) == sizeof(void *));
  std::optional<MachineDominatorTree> Holder(std::in_place);
  if (static_cast<void *>(&*Holder) != &Holder)
    return unknownLayout("std::optional");
  return Error::success();
}

} // namespace passport::compat
