#include "Check/ResultChecks.h"
#include "Compat/ResultProbes.h"
#include "Port/AnalysisRegistration.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace passport;

using passport::compat::holds;
using passport::detail::Declaration;

ResultChecks::ResultChecks(RunState &State, Findings &Out)
    : Analyses(listAnalyses(State.Extensions)), State(State), Out(Out) {}

/// Looks through hand-made results for the addresses of other results.
void ResultChecks::findPointers(MachineFunction &MF) {
  MachineFunctionAnalysisManager &AM = State.MFAM;
  SmallDenseMap<const void *, std::pair<AnalysisKey *, StringRef>> Targets;
  for (unsigned I : seq(shared::NumIR, shared::count()))
    if (holds(AM, MF, shared::keyOf(I)))
      Targets[shared::compute(I, MF, AM)] = {shared::keyOf(I),
                                             shared::nameOf(I)};
  auto Held = make_filter_range(
      Analyses, [&](const Declaration *A) { return holds(AM, MF, A->Key); });
  for (const Declaration *A : Held)
    Targets[A->FromManager(MF, AM)] = {A->Key, A->Name};

  Pointers.clear();
  for (const Declaration *A : Held)
    for (const void *Word :
         ArrayRef(static_cast<void *const *>(A->FromManager(MF, AM)),
                  A->ResultSize / sizeof(void *)))
      if (auto Found = Targets.find(Word); Found != Targets.end())
        Pointers.push_back({A, Found->second.first, Found->second.second});
}

void ResultChecks::afterInvalidation(MachineFunction &MF) {
  for (const Pointer &P : Pointers)
    if (holds(State.MFAM, MF, P.From->Key) && !holds(State.MFAM, MF, P.To))
      Out.report(
          "dangling-result", P.From->Name, MF.getName(),
          "outlives " + quote(P.ToName) +
              ", which it points to; its invalidate() must ask about that");
  findPointers(MF);
}

/// A result that never expires, or only with those that it points to, is in
/// order. One that expires by some key but its own has copied another's code.
void ResultChecks::checkExpiry(MachineFunction &MF, AnalysisKey *Key,
                               StringRef Name) {
  if (!holds(State.MFAM, MF, Key) || !Tried.insert(Key).second)
    return;
  PreservedAnalyses WithoutOwn = PreservedAnalyses::all(), OnlyOwn;
  WithoutOwn.abandon(Key);
  OnlyOwn.preserve(Key);
  for (unsigned I : seq(shared::count()))
    if (shared::keyOf(I) != Key)
      OnlyOwn.abandon(shared::keyOf(I));
  for (const Declaration *Other : Analyses)
    if (Other->Key != Key)
      OnlyOwn.abandon(Other->Key);
  if (!compat::expiresByItself(State.MFAM, MF, Key, WithoutOwn) &&
      compat::expiresByItself(State.MFAM, MF, Key, OnlyOwn))
    Out.report("wrong-key", Name, "",
               "its invalidate() asks about another analysis's key, so the "
               "result that " +
                   quote(State.LastTwin) +
                   " had does not expire when it should");
}

void ResultChecks::afterTwin(MachineFunction &MF) {
  for (const Declaration *A : Analyses)
    checkExpiry(MF, A->Key, A->Name);
  if (is_contained(State.Opts.CheckPasses, "all"))
    for (unsigned I : seq(shared::NumIR, shared::count()))
      checkExpiry(MF, shared::keyOf(I), shared::nameOf(I));
  if (!Analyses.empty())
    findPointers(MF);
}
