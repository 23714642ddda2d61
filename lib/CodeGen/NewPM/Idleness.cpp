#include "NewPM/Idleness.h"

using namespace llvm;
using namespace passport;

/// Those of the steps that run until the analysis at \p Index is freed, or none
/// if one of them has none. \p Steps ends with its group.
static SmallVector<IdleTest, 1> gatherTests(ArrayRef<Step> Steps,
                                            ArrayRef<Placement> Placed,
                                            ArrayRef<IdleConditions> All,
                                            unsigned Index) {
  SmallVector<IdleTest, 1> Tests;
  for (unsigned I = Index + 1;
       I != Steps.size() && !is_contained(Steps[I - 1].Frees, Index); ++I) {
    const Step &Later = Steps[I];
    if (Placed[I].On == Placement::Side::Skipped)
      continue;
    if (Later.Is != Steps[Index].Is)
      return {};
    if (All[I].IsPure && !is_contained(Later.Uses, Index))
      continue;
    if (All[I].Tests.empty())
      return {};
    append_range(Tests, All[I].Tests);
  }
  return Tests;
}

std::vector<IdleConditions> passport::planIdleness(const Plan &Steps,
                                                   ArrayRef<Placement> Placed,
                                                   unsigned Group,
                                                   const SavingOptions &Opts) {
  std::vector<IdleConditions> All(Steps.size());
  if (Opts.Idle == IdleMode::Run)
    return All;
  const IdlePass *Next = nullptr;
  for (unsigned I : reverse(seq(Group + 1, Steps[Group].End))) {
    const Step &S = Steps[I];
    const IdlePass *Entry =
        S.IsAnalysis || S.IsAdded || S.HasOwnTwin || Opts.forgoes(S.Name)
            ? nullptr
            : findIdlePass(S.Name);
    All[I].IsPure = S.IsAnalysis && isPureAnalysis(S.Name);
    if (is_contained(Opts.Assumed, S.Name))
      All[I].Tests = {[](const IdleSubject &) { return true; }};
    else if (Entry)
      All[I] = {{Entry->IsIdle}, Entry->Reason};
    else if (All[I].IsPure)
      All[I].Tests = gatherTests(ArrayRef(Steps).take_front(Steps[Group].End),
                                 Placed, All, I);
    if (S.Name == "reaching-defs-analysis" && Next &&
        Next->IgnoresDefinitions && !All[I].Tests.empty()) {
      All[I].BlankWillDo = Next->IgnoresDefinitions;
      All[I + 1].TakesBlank = true;
    }
    Next = Entry;
  }
  return All;
}
