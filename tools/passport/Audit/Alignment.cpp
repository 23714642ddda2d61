#include "Audit/Alignment.h"
#include "Compat/PassNames.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;
using namespace passport::tool;

StringRef audit::nameOf(Fate F) {
  constexpr StringLiteral Names[] = {"same",     "missing", "added",
                                     "doubled",  "moved",   "placeholder",
                                     "unmatched"};
  return Names[size_t(F)];
}

namespace {
/// A step that gets a row.
struct Entry {
  size_t At;
  std::string Pass;
  bool IsPlaceholder = false;
  /// Of a new step: whether Pass is known to be its legacy name.
  bool IsKnown = true;
};

class Aligner {
public:
  Aligner(Alignment &Made, const Subject &Llc, ArrayRef<std::string> Target)
      : Made(Made), Rows(Made.Rows), Llc(Llc), Target(Target) {}

  void run();

private:
  Entry identify(size_t At) const;
  std::string spellTwin(StringRef Pass) const;
  void pair(ArrayRef<Entry> Old, ArrayRef<Entry> New);
  std::pair<size_t, size_t> findGap(size_t At) const;
  void joinMisnamed();
  std::string describePlace(size_t At) const;
  void settleRepeats();
  void settleUnknown();

  Alignment &Made;
  std::vector<Row> &Rows;
  const Subject &Llc;
  ArrayRef<std::string> Target;
};
} // namespace

/// What llc prints for the twin of \p Pass, or nothing if it knows none.
std::string Aligner::spellTwin(StringRef Pass) const {
  for (const compat::PassName &Known : compat::getRenamedPasses())
    if (Known.Legacy == Pass)
      if (std::string Text = Llc.spellNew(Target, Known.New); !Text.empty())
        return Text;
  return Pass.contains(' ') ? "" : Llc.spellNew(Target, Pass);
}

Entry Aligner::identify(size_t At) const {
  const Step &S = Made.New[At];
  auto IsLegacy = [&](StringRef Name) {
    return any_of(Made.Legacy, [&](const Step &L) { return L.Name == Name; });
  };
  // The verifiers of IR and of machine code have one name.
  if (S.Name == "verify")
    return {At, S.On == Step::Machine ? "machineverifier" : "verify"};
  for (const compat::PassName &Known : compat::getPlaceholders())
    if (Known.New == S.Name && spellTwin(Known.Legacy).empty())
      return {At, Known.Legacy.str(), /*IsPlaceholder=*/true};
  if (S.IsImplied || IsLegacy(S.Name))
    return {At, S.Name};

  std::optional<Entry> Renamed;
  for (const compat::PassName &Known : compat::getRenamedPasses())
    if ((Known.New == S.Name || Known.New == S.Text) &&
        (!Renamed || IsLegacy(Known.Legacy)))
      Renamed = {At, Known.Legacy.str()};
  if (Renamed && IsLegacy(Renamed->Pass))
    return *Renamed;
  std::string Letters = squash(S.Name);
  for (const Step &L : Made.Legacy)
    for (const std::string &Own :
         {squash(L.Name), squash(join(split(L.Text, "Assembly"), "Asm"))})
      if (Letters == Own || Letters == Own + "pass")
        return {At, L.Name};
  return Renamed.value_or(Entry{At, S.Name, /*IsPlaceholder=*/false,
                                Llc.hasLegacyPass(Target, S.Name)});
}

/// By the longest common subsequence. A row of one side is missing or added
/// for now.
void Aligner::pair(ArrayRef<Entry> Old, ArrayRef<Entry> New) {
  std::vector<std::vector<int>> Common(Old.size() + 1,
                                       std::vector<int>(New.size() + 1));
  for (size_t I = Old.size(); I--;)
    for (size_t J = New.size(); J--;)
      Common[I][J] =
          std::max({Common[I + 1][J], Common[I][J + 1],
                    Common[I + 1][J + 1] + (Old[I].Pass == New[J].Pass)});
  // Where a legacy pass runs more often, its last run is taken for the main.
  for (size_t I = 0, J = 0; I != Old.size() || J != New.size();) {
    if (I != Old.size() && Common[I + 1][J] == Common[I][J]) {
      Rows.push_back({Old[I].Pass, Old[I].At, std::nullopt, Fate::Missing,
                      "the new pipeline leaves it out"});
      ++I;
      continue;
    }
    const Entry &E = New[J++];
    bool IsAdded = I == Old.size() || Old[I].Pass != E.Pass;
    if (IsAdded && E.IsPlaceholder &&
        none_of(Old, [&](const Entry &Each) { return Each.Pass == E.Pass; }))
      continue;
    if (IsAdded)
      Rows.push_back({E.Pass, std::nullopt, E.At,
                      E.IsKnown ? Fate::Added : Fate::Unmatched,
                      "only the new pipeline runs it", E.IsPlaceholder});
    else if (E.IsPlaceholder)
      Rows.push_back({E.Pass, Old[I++].At, E.At, Fate::Placeholder,
                      Made.New[E.At].Name + " stands for it, and does nothing",
                      /*IsPlaceholder=*/true});
    else
      Rows.push_back({E.Pass, Old[I++].At, E.At});
  }
}

/// The rows of one side only that stand together with that at \p At.
std::pair<size_t, size_t> Aligner::findGap(size_t At) const {
  auto IsPaired = [&](size_t I) { return Rows[I].Legacy && Rows[I].New; };
  size_t Begin = At, End = At;
  while (Begin && !IsPaired(Begin - 1))
    --Begin;
  while (End != Rows.size() && !IsPaired(End))
    ++End;
  return {Begin, End};
}

/// A twin whose mixin names another class is printed as that class's pass.
void Aligner::joinMisnamed() {
  for (size_t I = Rows.size(); I--;) {
    if (Rows[I].Legacy)
      continue;
    for (auto [J, End] = findGap(I); J != End; ++J)
      if (!Rows[J].New &&
          spellTwin(Rows[J].Pass) == Made.New[Rows[I].New.value_or(0)].Name) {
        Rows[J] = {Rows[J].Pass, Rows[J].Legacy, Rows[I].New};
        Rows.erase(Rows.begin() + ptrdiff_t(I));
        break;
      }
  }
}

std::string Aligner::describePlace(size_t At) const {
  for (const Row &R : reverse(ArrayRef(Rows).take_front(At)))
    if (Rows[At].Legacy ? R.Legacy : R.New)
      return "after " + quote(R.Pass);
  return "first";
}

std::array<int64_t, 2> audit::countRuns(ArrayRef<Row> Rows, StringRef Pass) {
  std::array<int64_t, 2> Runs = {};
  for (const Row &R : Rows) {
    Runs[0] += R.Pass == Pass && R.Legacy;
    Runs[1] += R.Pass == Pass && R.New;
  }
  return Runs;
}

static std::string spellRuns(int64_t Count) {
  return Count == 1 ? "once" : Count == 2 ? "twice" : countOf(Count, "time");
}

void Aligner::settleRepeats() {
  for (auto [I, R] : enumerate(Rows)) {
    if (R.Is != Fate::Missing && R.Is != Fate::Added)
      continue;
    auto Other = find_if(Rows, [&R = R](const Row &Each) {
      return Each.Pass == R.Pass &&
             Each.Is == (R.Is == Fate::Added ? Fate::Missing : Fate::Added);
    });
    if (Other != Rows.end()) {
      size_t J = Other - Rows.begin();
      R.Is = Other->Is = Fate::Moved;
      R.Message = Other->Message =
          "the legacy pipeline runs it " + describePlace(R.Legacy ? I : J) +
          ", and the new one " + describePlace(R.Legacy ? J : I) +
          (R.IsPlaceholder || Other->IsPlaceholder ? ", as a placeholder" : "");
      continue;
    }
    auto [Old, New] = countRuns(Rows, R.Pass);
    if (isUnnamed(R.Pass))
      R.Message += "; its place is " + describePlace(I);
    if (!Old || !New)
      continue;
    if (R.Is == Fate::Added)
      R.Is = Fate::Doubled;
    R.Message = "the legacy pipeline runs it " + spellRuns(Old) +
                ", and the new one " + spellRuns(New) +
                (R.New ? ", also " + describePlace(I) : "");
  }
}

/// A new pass of no known legacy name may be the twin of one that seems to be
/// missing: of one in its place, or failing that, of any.
void Aligner::settleUnknown() {
  for (size_t I = 0; I != Rows.size(); ++I) {
    if (Rows[I].Is != Fate::Unmatched || !Rows[I].New)
      continue;
    auto Doubt = [&](size_t Begin, size_t End, bool IsNear) {
      bool Found = false;
      for (Row &R : MutableArrayRef(Rows).slice(Begin, End - Begin)) {
        bool HadNoTwin = any_of(compat::getPlaceholders(), [&](const auto &P) {
          return P.Legacy == R.Pass;
        });
        if (R.New || R.Is == Fate::Moved || (HadNoTwin && !IsNear) ||
            !spellTwin(R.Pass).empty())
          continue;
        Found = true;
        R.Is = Fate::Unmatched;
        R.Message = "it has no twin of its name, but " + quote(Rows[I].Pass) +
                    " may be one";
      }
      return Found;
    };
    auto [Begin, End] = findGap(I);
    if (Doubt(Begin, End, /*IsNear=*/true) ||
        Doubt(0, Rows.size(), /*IsNear=*/false))
      Rows[I].Message = "it is a new pass whose legacy name is not known";
    else
      Rows[I].Is = Fate::Added;
  }
}

void Aligner::run() {
  std::vector<Entry> Old, New;
  for (auto [I, S] : enumerate(Made.New))
    if (!S.IsAid)
      New.push_back(identify(I));
  // Some passes that others require do change the code, and so have a twin.
  for (auto [I, S] : enumerate(Made.Legacy))
    if (!S.IsAid ||
        any_of(New, [&S = S](const Entry &E) { return E.Pass == S.Name; }) ||
        !spellTwin(S.Name).empty())
      Old.push_back({I, S.Name});
  pair(Old, New);
  joinMisnamed();
  settleRepeats();
  settleUnknown();
}

Alignment::Alignment(Pipeline Legacy, Pipeline New, const Subject &Llc,
                     ArrayRef<std::string> Target)
    : Legacy(std::move(Legacy)), New(std::move(New)) {
  Aligner(*this, Llc, Target).run();
}
