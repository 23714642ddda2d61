#include "Tuning/Replay.h"
#include "Compat/OptionalPasses.h"
#include "Support/Diagnostics.h"
#include "Tuning/Branches.h"
#include "Tuning/Identity.h"
#include "Tuning/Levers.h"
#include "Tuning/Remark.h"
#include "Tuning/SizeSearch.h"
#include "Tuning/Steering.h"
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
  // Where files were merged, counts and bytes are better evidence than scores.
  if (Best && Best->second.By < Evidence::Score)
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
  // With machine code it is too late to pull a lever, or to check a size.
  erase_if(Namesakes, [&](const Row *Entry) {
    return Entry->second.By == Evidence::Bytes
               ? MF || !F.hasOptSize() || compat::hasFrameLimit(F)
               : MF && Entry->second.Levers;
  });
  for (const Row *Entry : Namesakes)
    if (Entry->second.By == Evidence::Bytes &&
        Entry->first.second == SmallHash &&
        Entry->first.first == getKeyName(F.getName()))
      return {Entry, true};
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

Policy Replay::getPolicy(const Tuning::Entry &Entry) const {
  if (Entry.Policy == Tuning::Stock)
    return {};
  return {&Tuned.getFile().Policies.at(Entry.Policy)};
}

Error Replay::settle(Module &M, const Registry &R) {
  auto Entries = make_second_range(Tuned.getFile().Functions);
  auto IsSized = [](const Tuning::Entry &E) { return E.By == Evidence::Bytes; };
  if (any_of(Entries, IsSized))
    SmallHash = hashSmall(M, R.getTargetMachine());
  else if (none_of(Entries, std::mem_fn(&Tuning::Entry::Levers)))
    return Error::success();
  LeverSet Weights = leversOf("+weights");
  for (const Function &F : M) {
    Match Early = F.isDeclarationForLinker() ? Match() : match(F, nullptr);
    if (Early.getWanted())
      Early.Hazard = findLeverHazard(F, R);
    if (Early.getWanted() & Weights &&
        !haveOneFlow(Early.Entry->second.Branches, listBranches(F)))
      Early.Hazard.bar("+weights",
                       "its branches are not those that were counted");
    if (Early.getWanted() || Early.isSized())
      Steered[&F] = Early;
  }
  if (Error E = SmallHash ? checkSizes(M, R) : Error::success())
    return E;
  for (const auto &[F, Own] : Steered) {
    R.getProvider<PulledLevers>(M)->Of[F] = Own.getPulled();
    R.getProvider<PulledLevers>(M)->Branches[F] = &Own.Entry->second.Branches;
  }
  return Error::success();
}

Treatments Replay::getSized() const {
  Treatments Sized;
  for (const auto &[F, Own] : Steered)
    if (Own.isSized() && F->hasName())
      Sized[F->getName().str()] = {getPolicy(Own.Entry->second),
                                   Own.getPulled()};
  return Sized;
}

static std::string spell(const Row &Entry) {
  auto [Name, Kind] = Tuning::identify(Entry.first, Entry.second);
  return Name + " " + utohexstr(Kind);
}

/// Entries saved bytes together, in one module and under one set of flags. Only
/// an object can tell whether they still do.
Error Replay::checkSizes(Module &M, const Registry &R) {
  Treatments Sized = getSized();
  if (Sized.empty() || listSmall(M, R.getTargetMachine()).empty())
    return Error::success();
  Rehearsal *Stage = R.getProvider<Rehearsal>(M);
  if (!Stage)
    return Error::success();
  Measurement Stock, Got;
  if (Error E = Stage->measureBytes({}, /*Whole=*/true).moveInto(Stock))
    return E;
  if (Error E = Stage->measureBytes(Sized, /*Whole=*/true).moveInto(Got))
    return E;
  bool IsLarger = Got.Total.Code > Stock.Total.Code || !Got.Fault.empty() ||
                  !Stock.Fault.empty();
  for (auto &[F, Own] : Steered) {
    Own.IsLarger = Own.isSized() && IsLarger;
    if (!Own.isSized())
      continue;
    // Not every target has an allocator to count it.
    Counts.Entries.push_back(spell(*Own.Entry));
    Counts.StockBytes += std::lround(Stock.get(F->getName().str()).sum());
  }
  Counts.SavedBytes +=
      IsLarger ? 0 : int64_t(Stock.Total.Code - Got.Total.Code);
  return Error::success();
}

std::string Replay::Match::describeIgnored() const {
  if (getWanted() == getPulled())
    return "";
  return " is compiled without " + Hazard.describe(getWanted());
}

void Replay::explainLevers(const Module &M, bool PulledToo) const {
  for (const Function &F : M) {
    Match Own = Steered.lookup(&F);
    if (std::string Ignored = Own.describeIgnored(); !Ignored.empty())
      errs() << "passport: " + quote(F.getName()) + Ignored + "\n";
    for (auto [I, Lever] : enumerate(getLevers()))
      if (PulledToo && Own.getPulled() & (1U << I) &&
          Lever.Where == PipelineLever::Omitting)
        explain(Lever.Pass, "left out of " + quote(F.getName()),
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
  if (!Entry || Own.IsLarger) {
    bool IsAbsent = Tuned.findNamesakes(F).empty();
    ++(IsAbsent ? Counts.Absent : Counts.Changed);
    remark<MachineOptimizationRemarkMissed>(
        MF, "passport-tuning", IsAbsent ? "Absent" : "Changed",
        IsAbsent ? " is not in the tuning file"
                 : " has changed since it was tuned");
    return false;
  }
  const std::string &Label = Entry->second.Policy;
  Found = getPolicy(Entry->second);
  ++Counts.Allocated;
  ++Counts.Replayed;
  Counts.Advised += Label != Tuning::Stock || Own.getPulled();
  Counts.Alike += !Own.IsSame;
  if (&Counts != &Unread)
    Counts.Entries.push_back(spell(*Entry));
  if (Own.getWanted() != Own.getPulled()) {
    Counts.Curbed.push_back(spell(*Entry));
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
