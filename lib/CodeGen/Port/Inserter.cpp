#include "Port/Inserter.h"
#include "Compat/LegacySchedule.h"
#include "Port/DeclaredPass.h"
#include "Support/Diagnostics.h"
#include "llvm/CodeGen/TargetPassConfig.h"

using namespace llvm;
using namespace passport;

using Kind = Position::Kind;

static Error unknownPosition(const Registry::PassEntry &Entry, unsigned Count,
                             ArrayRef<std::string> Names) {
  const Position &Where = Entry.Where;
  std::string Head = "cannot place pass " + quote(Entry.Declared->Name) +
                     ": this pipeline has ";
  if (Count)
    return createStringError(Head + Twine(Count) + " of " + quote(Where.Pass) +
                             ", so there is no instance " +
                             Twine(Where.Instance.value_or(0)) +
                             "; count from 1");
  std::string Hint = suggest(Where.Pass, Names);
  return createStringError(
      Head + "no pass " + quote(Where.Pass) +
      (Hint.empty() ? "; name one that it has, or ask Registry::hasPass first"
                    : Hint));
}

Expected<std::unique_ptr<Inserter>> Inserter::create(const Registry &R,
                                                     TargetPassConfig &Config) {
  auto Placed = make_filter_range(R.passes(), [](const auto &Entry) {
    return Entry.Where.Is != Kind::ByNameOnly;
  });
  if (Placed.empty())
    return nullptr;

  std::vector<std::string> Names = R.getTargetPasses();
  std::vector<Insertion> Insertions;
  for (const Registry::PassEntry &Entry : Placed) {
    const Position &Where = Entry.Where;
    unsigned Count = count(Names, Where.Pass);
    unsigned Instance =
        Where.Instance.value_or(Where.Is == Kind::After ? Count : 1);
    if (Instance == 0 || Instance > Count) {
      // -O0 leaves out most of LLVM's passes, and the optional ones by them.
      if (Config.getOptLevel() == CodeGenOptLevel::None &&
          !Entry.Declared->Mandatory && Pass::lookupPassInfo(Where.Pass))
        continue;
      return unknownPosition(Entry, Count, Names);
    }
    bool Everywhere = Where.Is == Kind::Replace && !Where.Instance;
    Insertions.push_back(
        {&Entry, Everywhere ? std::nullopt : std::optional(Instance)});
    Names.emplace_back(Entry.Declared->Name);
  }

  std::unique_ptr<Inserter> Made(new Inserter(std::move(Insertions), Config));
  // Instances that -start-* leaves out still count.
  if (!compat::hasStarted(Config)) {
    for (const std::string &Name : R.getTargetPasses())
      ++Made->Seen[Name];
    for (const std::string &Name :
         compat::listTargetPasses(R.getTargetMachine(), /*HonourStart=*/true))
      --Made->Seen[Name];
  }
  return Made;
}

Inserter::Inserter(std::vector<Insertion> Insertions, TargetPassConfig &Config)
    : Insertions(std::move(Insertions)), Config(Config),
      PM(compat::redirect(Config, *this)) {}

bool Inserter::insert(Kind Where, StringRef Name, unsigned Instance) {
  bool Any = false;
  for (const auto &[Entry, Wanted] : Insertions) {
    if (Entry->Where.Is != Where || Entry->Where.Pass != Name ||
        Wanted.value_or(Instance) != Instance)
      continue;
    Pass *P = Entry->Declared->MakeLegacy();
    if (Entry->Body)
      asLegacyFace(*P)->Body = Entry->Body;
    compat::addAsTarget(Config, P);
    Any = true;
  }
  return Any;
}

void Inserter::add(Pass *P) {
  std::unique_ptr<Pass> Owner(P);
  std::string Name = compat::nameOf(*P);
  unsigned Instance = ++Seen[Name];
  insert(Kind::Before, Name, Instance);
  if (!insert(Kind::Replace, Name, Instance) && !compat::hasStopped(Config))
    PM.add(Owner.release());
  insert(Kind::After, Name, Instance);
}

Error Inserter::checkStarted() const {
  if (compat::hasStarted(Config))
    return Error::success();
  return createStringError(
      "-start-before and -start-after must name one of the target's own "
      "passes; to run an added pass alone, use -run-pass");
}
