#include "NewPM/Plan.h"
#include "Compat/ForeignPass.h"
#include "Compat/LegacySchedule.h"
#include "NewPM/SharedAnalyses.h"
#include "Port/DeclaredPass.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace passport;

using Kind = Step::Kind;

/// \p P, and the passes in it if it is a manager.
static SmallVector<Pass *, 4> withContents(Pass *P) {
  SmallVector<Pass *, 4> All = {P};
  if (PMDataManager *Manager = P->getAsPMDataManager())
    append_range(All, compat::passesOf(*Manager));
  return All;
}

static Step describe(Pass *P, Kind Is) {
  Step S;
  S.Is = Is;
  S.Name = compat::nameOf(*P);
  S.IsAnalysis = compat::isAnalysis(*P);
  return S;
}

namespace {

/// Replays the legacy manager's bookkeeping over one group of function passes.
class GroupReader {
public:
  GroupReader(Schedule &Out, PMDataManager &Manager)
      : Steps(Out.Steps), Passes(Out.Passes),
        Top(*Manager.getTopLevelManager()) {}

  void add(Pass *P);

private:
  void findUses(Step &S, Pass *P);
  void findLosses(Step &S, Pass *P);

  Plan &Steps;
  std::vector<Pass *> &Passes;
  PMTopLevelManager &Top;
  SmallVector<unsigned, 16> Visible, Alive;
};

} // namespace

void GroupReader::findUses(Step &S, Pass *P) {
  for (Pass *User : withContents(P)) {
    const AnalysisUsage &AU = *Top.findAnalysisUsage(User);
    for (unsigned I : Visible) {
      AnalysisID ID = Passes[I]->getPassID();
      if (!is_contained(AU.getRequiredSet(), ID) &&
          !is_contained(AU.getUsedSet(), ID))
        continue;
      S.Uses.push_back(I);
      if (Steps[I].IsAnalysis)
        copy_if(Steps[I].Uses, std::back_inserter(S.Uses),
                [&](unsigned J) { return is_contained(Alive, J); });
    }
  }
  sort(S.Uses);
  S.Uses.erase(unique(S.Uses), S.Uses.end());

  // A result that is used after it was hidden is out of date, and the new
  // manager would have dropped it. Only its legacy wrapper can keep it.
  for (unsigned I : S.Uses)
    if (Steps[I].Is != Kind::MachinePass && !is_contained(Visible, I))
      Steps[I].Shared.reset();
}

void GroupReader::findLosses(Step &S, Pass *P) {
  S.PreservesAll = true;
  for (Pass *Changer : withContents(P)) {
    const AnalysisUsage &AU = *Top.findAnalysisUsage(Changer);
    S.PreservesAll &= AU.getPreservesAll();
    if (!AU.getPreservesAll())
      erase_if(Visible, [&](unsigned I) {
        return !is_contained(AU.getPreservedSet(), Passes[I]->getPassID());
      });
  }
  unsigned Self = Steps.size() - 1;
  erase_if(Visible, [&](unsigned I) {
    return Passes[I]->getPassID() == P->getPassID();
  });
  Visible.push_back(Self);
  Alive.push_back(Self);

  SmallVector<Pass *, 8> Dead;
  Top.collectLastUses(Dead, P);
  // A manager is nobody's analysis, and the legacy manager never frees one.
  if (P->getAsPMDataManager())
    Dead.push_back(P);
  auto IsDead = [&](unsigned I) { return is_contained(Dead, Passes[I]); };
  copy_if(Alive, std::back_inserter(S.Frees), IsDead);
  erase_if(Alive, IsDead);
  erase_if(Visible, IsDead);
  for (unsigned I : concat<const unsigned>(S.Sees, ArrayRef(Self)))
    if (!is_contained(Visible, I))
      S.Hides.push_back(I);
}

void GroupReader::add(Pass *P) {
  bool IsMachine = compat::isMachinePass(*P);
  Passes.push_back(P);
  Step &S = Steps.emplace_back(
      describe(P, IsMachine ? Kind::MachinePass : Kind::FunctionPass));
  S.End = Steps.size();
  S.Shared = shared::find(P->getPassID());
  S.IsAnalysis |= S.Shared.has_value();
  S.Sees.append(Visible);
  findUses(S, P);
  findLosses(S, P);
}

static Error readOuter(Schedule &Out, ArrayRef<Pass *> Passes, Kind Plain) {
  for (Pass *P : Passes) {
    unsigned Index = Out.Steps.size();
    Out.Steps.push_back(describe(P, Plain));
    Out.Passes.push_back(P);
    if (PMDataManager *Manager = P->getAsPMDataManager()) {
      switch (Manager->getPassManagerType()) {
      case PMT_FunctionPassManager: {
        Out.Steps[Index].Is = Kind::EachFunction;
        GroupReader Reader(Out, *Manager);
        for (Pass *Inner : compat::passesOf(*Manager))
          Reader.add(Inner);
        break;
      }
      case PMT_CallGraphPassManager:
        Out.Steps[Index].Is = Kind::EachSCC;
        if (Error E = readOuter(Out, compat::passesOf(*Manager), Kind::SCCPass))
          return E;
        break;
      default:
        return createStringError("the new pass manager cannot run " +
                                 quote(P->getPassName()));
      }
    }
    Out.Steps[Index].End = Out.Steps.size();
  }
  return Error::success();
}

static size_t countPasses(ArrayRef<Pass *> Passes) {
  size_t Count = Passes.size();
  for (Pass *P : Passes)
    if (PMDataManager *Manager = P->getAsPMDataManager())
      Count += countPasses(compat::passesOf(*Manager));
  return Count;
}

Expected<Schedule> passport::readSchedule(ArrayRef<Pass *> TopLevel,
                                          const Registry &R) {
  Schedule Out;
  // A growing vector would copy its steps, as moving one may throw.
  Out.Steps.reserve(countPasses(TopLevel));
  if (Error E = readOuter(Out, TopLevel, Kind::ModulePass))
    return E;
  for (auto [S, P] : zip(Out.Steps, Out.Passes)) {
    const Registry::PassEntry *Entry = R.findPass(P->getPassID());
    S.IsAdded = Entry;
    S.HasHandMadeTwin = Entry && Entry->Declared->hasHandMadeTwin();
    S.HasOwnTwin = Entry ? Entry->Body || S.HasHandMadeTwin
                         : S.IsAnalysis && !S.Shared && asLegacyFace(*P);
  }
  return Out;
}
