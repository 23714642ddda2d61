#include "Tuning/Replay.h"
#include "Support/Diagnostics.h"
#include "Tuning/Identity.h"
#include "Tuning/Levers.h"
#include "Tuning/Remark.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

using Row = TunedModule::Row;

/// A new profile changes much by inlining and unrolling, though the source is
/// the same.
static double getLeastLikeness(const Function &F) {
  return F.hasProfileData() ? 0.5 : LeastLikeness;
}

static bool isOfKind(const Row *Entry, std::optional<Shape> Code) {
  const std::optional<Shape> &Tuned = Entry->second.Code;
  return Code && Tuned && Tuned->Kind == Code->Kind;
}

/// The entry for this very code, or for code of the same kind.
static const Row *findSame(ArrayRef<const Row *> Namesakes,
                           std::optional<Shape> Code,
                           const MachineFunction *MF) {
  SmallVector<const Row *, 2> Kin;
  copy_if(Namesakes, std::back_inserter(Kin),
          [&](const Row *Entry) { return isOfKind(Entry, Code); });
  auto IsBetter = [](const Row *A, const Row *B) {
    return A->second.isBetterThan(B->second);
  };
  const Row *Best = Kin.empty() ? nullptr : *min_element(Kin, IsBetter);
  // Where files were merged, counts are better evidence than scores.
  if (Best && Best->second.By == Evidence::Counts)
    return Best;
  erase_if(Kin, [](const Row *Entry) { return !Entry->second.wasTried(); });
  // Hashing the machine code costs more than all the rest of a lookup.
  if (Kin.size() == 1)
    return Kin.front();
  if (Namesakes.empty())
    return nullptr;
  Tuning::Key Key = MF ? Tuning::getKey(*MF) : Tuning::Key();
  for (const Row *Entry : Kin)
    if (Entry->first.second == Key.second)
      return Entry;
  for (const Row *Entry : Namesakes)
    if (Entry->first == Key)
      return Entry;
  if (Kin.empty())
    return Best;
  return *max_element(Kin, [](const Row *A, const Row *B) {
    return A->second.getGain() < B->second.getGain();
  });
}

static const Row *findAlike(ArrayRef<const Row *> Namesakes, const Shape &Code,
                            double Least) {
  const Row *Best = nullptr;
  for (const Row *Entry : Namesakes) {
    const std::optional<Shape> &Tuned = Entry->second.Code;
    if (double Likeness = Tuned ? getLikeness(*Tuned, Code) : 0;
        Likeness > Least || (Best && Likeness == Least &&
                             Entry->second.isBetterThan(Best->second))) {
      Best = Entry;
      Least = Likeness;
    }
  }
  return Best;
}

Replay::Match Replay::match(const Function &F, const MachineFunction *MF) {
  SmallVector<const Row *, 2> Namesakes = Tuned.findNamesakes(F);
  std::optional<Shape> Code = Tuned.getShape(F);
  // It is too late to pull a lever.
  if (MF)
    erase_if(Namesakes, [](const Row *Entry) { return Entry->second.Levers; });
  if (const Row *Entry = findSame(Namesakes, Code, MF))
    return {Entry, true};
  const Triple &Target =
      MF ? MF->getTarget().getTargetTriple() : F.getParent()->getTargetTriple();
  if (!Code || !isTunedFor(Tuned.getFile(), Target))
    return {};
  return {findAlike(Namesakes, *Code, getLeastLikeness(F)), false};
}

Replay::Replay(std::shared_ptr<const TuningSource> Source, const Module &M,
               BuildRecord *Tally, ErrorHandler OnError)
    : PolicySelector(nullptr), Tuned(std::move(Source), M, std::move(OnError)),
      Counts(Tally ? *Tally : Unread) {}

void Replay::chooseLevers(const Module &M, const TargetMachine &TM,
                          PMTopLevelManager &Top) {
  if (none_of(Tuned.getFile().Functions,
              [](const Row &Entry) { return Entry.second.Levers; }))
    return;
  for (const Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    if (Match Early = match(F, nullptr);
        Early.Entry && Early.Entry->second.Levers) {
      Early.Ignored = findLeverHazard(F, TM, Top);
      Early.Ignored.Barred &= Early.Entry->second.Levers;
      Steered[&F] = Early;
      AllLevers |= Early.getPulled();
    }
  }
}

LeverSet Replay::getLevers(const Function &F) const {
  return Steered.lookup(&F).getPulled();
}

std::string Replay::Match::describeIgnored() const {
  return " is compiled without " + printLevers(Ignored.Barred) + ", since " +
         Ignored.Why.str();
}

void Replay::explainLevers(const Module &M, bool PulledToo) const {
  for (const Function &F : M) {
    Match Own = Steered.lookup(&F);
    if (Own.Ignored.Barred)
      errs() << "passport: " + quote(F.getName()) + Own.describeIgnored() +
                    "\n";
    for (auto [I, Lever] : enumerate(passport::getLevers()))
      if (PulledToo && Own.getPulled() & (1U << I) && !Lever.Omits.empty())
        explain(Lever.Omits, "left out of " + quote(F.getName()),
                "the tuning file has +" + Lever.Name);
  }
}

bool Replay::covers(const MachineFunction &MF) {
  if (std::exchange(LookedUp, MF.getFunctionNumber()) == MF.getFunctionNumber())
    return Found.has_value();
  Found.reset();
  const Function &F = MF.getFunction();
  Match Own = Steered.contains(&F) ? Steered[&F] : match(F, &MF);
  const Row *Entry = Own.Entry;
  if (Entry && !Entry->second.wasTried()) {
    ++Counts.Untried;
    remark<MachineOptimizationRemarkMissed>(
        MF, "passport-tuning", "Untried",
        " was not tried when the file was tuned");
    return false;
  }
  if (!Entry) {
    bool IsAbsent = Tuned.findNamesakes(F).empty();
    ++(IsAbsent ? Counts.Absent : Counts.Changed);
    remark<MachineOptimizationRemarkMissed>(
        MF, "passport-tuning", IsAbsent ? "Absent" : "Changed",
        IsAbsent ? " is not in the tuning file"
                 : " has changed since it was tuned");
    return false;
  }
  const std::string &Label = Entry->second.Policy;
  Found = Label == Tuning::Stock ? Policy()
                                 : Policy{&Tuned.getFile().Policies.at(Label)};
  ++Counts.Allocated;
  ++Counts.Replayed;
  Counts.Advised += Label != Tuning::Stock || Own.getPulled();
  Counts.Alike += !Own.IsSame;
  auto Spell = [&] {
    auto [Name, Kind] = Tuning::identify(Entry->first, Entry->second);
    return Name + " " + utohexstr(Kind);
  };
  if (&Counts != &Unread)
    Counts.Entries.push_back(Spell());
  if (Own.Ignored.Barred) {
    Counts.Curbed.push_back(Spell());
    remark<MachineOptimizationRemarkMissed>(MF, "passport-tuning", "Ignored",
                                            Own.describeIgnored());
  }
  remark<MachineOptimizationRemark>(
      MF, "passport-tuning", Own.IsSame ? "Tuned" : "Alike",
      " is allocated as tuned, by policy " + Twine(Label) +
          printLevers(Own.getPulled()) +
          (Own.IsSame ? "" : ", though it differs a little"));
  return true;
}
