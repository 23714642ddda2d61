#include "Audit/Inquiry.h"
#include "Audit/Experiments.h"
#include "Diff/Assembly.h"
#include "Diff/TextDiff.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;
using namespace passport::tool;

namespace {
class Inquiry : Experiments {
public:
  using Experiments::Experiments;
  Outcome run();

private:
  void blame(StringRef Kind, StringRef Pass, const Twine &Message,
             Cause::Harm Effect = Cause::MayBeWrong);
  void blameList(const Row &R, Cause::Harm Effect = Cause::MayBeWrong) {
    blame(nameOf(R.Is), R.Pass, R.Message, Effect);
  }
  void blameAnalyses(const Row &Victim);
  void blameParting(const Row &R);
  void blameFailure(const Row *Parting);
  void blamePrinter();
  void blameRefusal(StringRef Errors);

  bool acts(const Row &R) const;
  bool runsInNew(StringRef Pass) const;
  bool isAlone(const Row &R) const;
  const Row *findParting() const;
  const Row *findCulprit(const Row &Parting) const;

  Expected<bool> tryWithoutAbsent();
  Expected<bool> tryParting();
  Error search();
  void judge();

  Outcome Made;
  /// What shows the difference in hand.
  std::string Lines;
  /// Whether a crash said in which function it was.
  bool NamesFunction = false;
  std::set<std::string> Tried;
};
} // namespace

/// But for comments, and the numbers of labels.
static bool hasSameCode(StringRef Left, StringRef Right) {
  return Assembly::parse(Left).Whole == Assembly::parse(Right).Whole;
}

/// The function in which \p Left and \p Right first differ.
static std::string findFunction(StringRef Left, StringRef Right) {
  size_t At = llvm::mismatch(Left, Right).first - Left.begin();
  // One side may be at its end, where the other starts one more.
  for (StringRef Code : {Left, Right})
    if (StringRef Name = Assembly::findFunction(Code, At); !Name.empty())
      return Name.str();
  // A header, or a table, may differ because some function does.
  Assembly L = Assembly::parse(Left), R = Assembly::parse(Right);
  for (auto [Own, Other] : {std::pair(&L, &R), {&R, &L}})
    for (const auto &Each : Own->Functions)
      if (!is_contained(Other->Functions, Each))
        return Each.first;
  return "";
}

static bool differInOrder(StringRef Left, StringRef Right) {
  Assembly L = Assembly::parse(Left), R = Assembly::parse(Right);
  auto Own = to_vector_of<StringRef>(make_first_range(L.Functions)),
       Other = to_vector_of<StringRef>(make_first_range(R.Functions));
  return Own != Other && std::is_permutation(Own.begin(), Own.end(),
                                             Other.begin(), Other.end());
}

void Inquiry::blame(StringRef Kind, StringRef Pass, const Twine &Message,
                    Cause::Harm Effect) {
  if (New.failed())
    Effect = Cause::Fails;
  else if (Legacy.Code != New.Code && Effect != Cause::Worse &&
           hasSameCode(Legacy.Code, New.Code))
    Effect = Cause::Comments;
  Made.Causes.push_back({Kind.str(), Pass.str(), Message.str(), Effect, Lines});
}

/// The twin of \p Victim is right with fresh analyses, and not with those kept.
void Inquiry::blameAnalyses(const Row &Victim) {
  // A pass that changes the code, and does not say so, keeps every analysis.
  std::set<std::string> Modifiers = findModifiers();
  std::vector<const Row *> Silent;
  for (const Row &R : ArrayRef(Rows.data(), &Victim))
    if (R.New && R.Legacy && New.Seen.getBefore(*R.New).IsMachine &&
        New.Seen.changes(*R.New) && !New.Seen.Invalidating.count(*R.New) &&
        !Modifiers.count(LegacySteps[*R.Legacy].Text))
      Silent.push_back(&R);
  std::vector<std::string> Kept;
  if (Silent.size() == 1)
    for (const std::string &Class : New.Seen.Held[Silent[0]->New.value_or(0)])
      if (New.Seen.Held[Victim.New.value_or(0)].count(Class) &&
          !StringRef(Class).contains("Proxy"))
        Kept.push_back(Class);
  if (Kept.empty())
    return blame("cached-analysis", Victim.Pass,
                 "it is right if it computes its analyses afresh, but not with "
                 "those that the manager has kept");
  blame("stale-analysis", Silent[0]->Pass,
        "it changes the code and reports no change, so the manager keeps " +
            join(Kept, ", ") + "; " + quote(Victim.Pass) +
            " then goes wrong, and is right with fresh analyses");
}

void Inquiry::blameParting(const Row &R) {
  if (R.Is != Fate::Same)
    return blameList(R);
  size_t At = R.New.value_or(0);
  if (New.Seen.Skipped.count(At))
    return blame("skipped", R.Pass,
                 "the new manager skips its twin, for optnone or by a flag, "
                 "where the legacy pass acts");
  if (New.Seen.getBefore(At).IsMachine && affords(3) &&
      restart(R).Blocks ==
          Legacy.Seen.getBefore(R.Legacy.value_or(0) + 1).Blocks)
    return blameAnalyses(R);
  blame("differs", R.Pass,
        "from the same code, " + quote(NewSteps[At].Text) +
            " makes other code than the legacy pass; it acts differently, or "
            "gets other arguments or analyses");
}

/// The step that failed may do so on any code, or only on what it was given.
void Inquiry::blameFailure(const Row *Parting) {
  size_t At = New.Seen.Last.value_or(NewSteps.size());
  auto Failed = find_if(Rows, [&](const Row &R) { return R.New == At; });
  // If a second pass that acts is absent too, the failure may come of either.
  bool IsOnly =
      Parting && none_of(make_range(Rows.begin(), Failed), [&](const Row &R) {
        return &R > Parting && R.Is != Fate::Same && acts(R);
      });
  // An error that names no function may come of any.
  if (!NamesFunction || !New.Seen.Last) {
    if (IsOnly && Parting->Is != Fate::Same)
      blameList(*Parting);
    return;
  }
  const Row *Stop = findStop(At);
  std::optional<Compiled> OnLegacyCode;
  if (Stop && New.Seen.getBefore(At).IsMachine && affords(2))
    if (Compiled Stopped = stopAfter(*Stop); !Stopped.failed())
      OnLegacyCode = startAfter(Manager::New, *Stop, Stopped.Code);

  if (!OnLegacyCode || OnLegacyCode->failed()) {
    // What is in quotes has the list of passes, which is shorter there.
    auto Gist = [](const Compiled &Run) {
      return StringRef(Run.Failure).split('"').first;
    };
    if (!Parting || (OnLegacyCode && Gist(*OnLegacyCode) == Gist(New)))
      blame("crash", Failed == Rows.end() ? NewSteps[At].Name : Failed->Pass,
            "it fails on the code that the legacy pipeline has there");
  } else if (Parting) {
    if (IsOnly)
      blameParting(*Parting);
  } else if (Failed != Rows.end() && affords(1)) {
    blameAnalyses(*Failed);
  }
}

/// No dump differs, so both printers are given one file.
void Inquiry::blamePrinter() {
  const Row &Printer = Rows.back();
  const Row *Stop = findStop(Printer.New.value_or(0));
  if (!Stop || Printer.Is != Fate::Same || !affords(4))
    return;
  // Passes between the two may change what no dump shows.
  std::set<std::string> Modifiers = findModifiers();
  for (const Row &R : ArrayRef(Stop, &Printer))
    if (R.Is != Fate::Same && R.Legacy &&
        Modifiers.count(LegacySteps[*R.Legacy].Text))
      return;
  Compiled Stopped = stopAfter(*Stop);
  Compiled Old = startAfter(Manager::Legacy, *Stop, Stopped.Code),
           Own = startAfter(Manager::New, *Stop, Stopped.Code);
  if (!Old.failed() && !Own.failed() && Old.Code != Own.Code)
    blame("differs", Printer.Pass,
          "from the same machine code, its twin prints something else");
}

/// The new pipeline could not be built.
void Inquiry::blameRefusal(StringRef Errors) {
  if (Subject::lacksPipeline(Errors))
    return blame("no-pipeline", "", "the target has no new pipeline");
  // The builder names the hook that it lacks, and a hook is named for its pass.
  std::string Said = Output{1, "", Errors.str()}.getHeadline();
  StringRef Hook = StringRef(Said).split(" is not overridden").first;
  std::string Pass = Hook.size() != Said.size() && Hook.consume_front("add")
                         ? squash(Hook)
                         : "";
  if (!Pass.empty() && !Llc.hasLegacyPass(getTargetFlags(), Pass))
    Pass.clear();
  blame("refused", Pass, "the new pipeline cannot be built: " + Said);
}

/// The step before which a dump shows what step \p At did.
static size_t findEnd(const Pipeline &Legacy, size_t At) {
  size_t End = At + 1;
  while (!Legacy[At].HasDump && End != Legacy.size() && !Legacy[End].HasDump)
    ++End;
  return End;
}

/// Whether the legacy pass of \p R, or a neighbour with no dump, changed the
/// function.
bool Inquiry::acts(const Row &R) const {
  return R.Legacy &&
         Legacy.Seen.getBefore(*R.Legacy).Whole !=
             Legacy.Seen.getBefore(findEnd(LegacySteps, *R.Legacy)).Whole;
}

bool Inquiry::runsInNew(StringRef Pass) const {
  return any_of(Rows, [&](const Row &R) {
    return R.Pass == Pass && R.New && !R.IsPlaceholder;
  });
}

/// The row after which the function is never the same again.
const Row *Inquiry::findParting() const {
  const Row *Parting = nullptr;
  size_t OldEnd = 0, NewEnd = 0;
  bool WasSame = true;
  for (const Row &R : Rows) {
    if (New.failed() && R.New && R.New >= New.Seen.Last)
      break;
    OldEnd = R.Legacy ? findEnd(LegacySteps, *R.Legacy) : OldEnd;
    NewEnd = R.New ? *R.New + 1 : NewEnd;
    bool IsSame =
        Legacy.Seen.getBefore(OldEnd).Whole == New.Seen.getBefore(NewEnd).Whole;
    Parting = IsSame ? nullptr : WasSame ? &R : Parting;
    WasSame = IsSame;
  }
  return Parting;
}

/// Whether the dumps tell what \p R did from what its neighbours did.
bool Inquiry::isAlone(const Row &R) const {
  auto IsBlind = [&](const Row &Each) {
    return Each.Legacy && !LegacySteps[*Each.Legacy].HasDump;
  };
  return !IsBlind(R) || ((&R == &Rows.front() || !IsBlind((&R)[-1])) &&
                         (&R == &Rows.back() || !IsBlind((&R)[1])));
}

/// The row that the dumps blame, if they do any.
const Row *Inquiry::findCulprit(const Row &Parting) const {
  const Row *R = &Parting;
  // A function that a pass makes goes through the others from the start. And
  // what one more run of a pass does, its other run may do as well.
  bool IsMade = New.Seen.After.empty();
  if (IsMade || (R->Is == Fate::Missing && runsInNew(R->Pass))) {
    const auto *Later = std::find_if(R, &Rows.back(), [&](const Row &Each) {
      return Each.Is != Fate::Same && !runsInNew(Each.Pass) && acts(Each);
    });
    R = Later != &Rows.back() ? Later : IsMade ? nullptr : R;
  }
  // The two may differ from the start, by some pass's doInitialization.
  if (!R || (R == &Rows.front() && !acts(*R)))
    return nullptr;
  return isAlone(*R) && R->Is != Fate::Unmatched ? R : nullptr;
}

/// Turns off the first optional pass that only the legacy pipeline has, and
/// that acts on the function. False if there is none.
Expected<bool> Inquiry::tryWithoutAbsent() {
  for (const Row &R : Rows) {
    // One name turns off all of a pass's runs.
    if ((R.Is != Fate::Missing && R.Is != Fate::Placeholder) ||
        runsInNew(R.Pass) || !Legacy.Seen.Optional.count(R.Pass) ||
        is_contained(R.Pass, ',') || !acts(R) || !affords(2) ||
        !Tried.insert(R.Pass).second)
      continue;
    std::string Before = Legacy.Code;
    if (Error E = trace(Manager::Legacy, Legacy, R.Pass))
      return E;
    if (Legacy.Code == Before || New.failed())
      return true;
    if (Error E =
            diffTexts("legacy", Before, "legacy without " + R.Pass, Legacy.Code)
                .moveInto(Lines))
      return E;
    blameList(R, Cause::Worse);
    return true;
  }
  return false;
}

/// Deals with the pass at which the two sides part. True if the inquiry can go
/// on without it.
Expected<bool> Inquiry::tryParting() {
  if (Error E = trace(Manager::New, New))
    return E;
  const Row *Parting = findParting();
  const Row *R = Parting ? findCulprit(*Parting) : nullptr;
  if (New.failed() && (R || !Parting))
    blameFailure(R);
  else if (!Parting)
    blamePrinter();
  if (New.failed() || !R)
    return false;
  if (!Legacy.Seen.Optional.count(R->Pass) || !Tried.insert(R->Pass).second ||
      !affords(5)) {
    blameParting(*R);
    return false;
  }

  // A difference may last, and yet not be the one that reaches the output.
  auto Twin = find_if(
      Rows, [&](const Row &Each) { return Each.Pass == R->Pass && Each.New; });
  Compiled Old = Legacy, Own = New;
  // Later passes may need it after all. The dumps must then do.
  bool IsNeeded = errorToBool(trace(Manager::Legacy, Old, R->Pass)) ||
                  (Twin != Rows.end() &&
                   errorToBool(trace(Manager::New, Own,
                                     NewSteps[Twin->New.value_or(0)].Name))) ||
                  Own.failed();
  if (IsNeeded || hasSameCode(Old.Code, Own.Code) ||
      findFunction(Old.Code, Own.Code) != Function)
    blameParting(*R);
  if (IsNeeded)
    return false;
  Legacy = std::move(Old);
  New = std::move(Own);
  return true;
}

Error Inquiry::search() {
  Compiled List = compile(Manager::New, {"-print-pipeline-passes"});
  if (List.failed()) {
    blameRefusal(List.Log);
    return Error::success();
  }
  if (Error E = parseNew(List.Code).moveInto(NewSteps))
    return E;
  if (New.failed()) {
    StringRef After = StringRef(New.Log).rsplit("\" on function \"").second;
    NamesFunction = !After.empty();
    Function = NamesFunction ? After.split("\"\n").first.ltrim('\1').str()
                             : findFunction(Legacy.Code, "");
  }
  while (New.failed() || Legacy.Code != New.Code) {
    if (!New.failed()) {
      Function = findFunction(Legacy.Code, New.Code);
      if (Error E =
              diffTexts("legacy", Legacy.Code, "new", New.Code).moveInto(Lines))
        return E;
      if (differInOrder(Legacy.Code, New.Code)) {
        blame("order", "",
              "the two managers take the functions in another order");
        return Error::success();
      }
    }
    if (!affords(2))
      return Error::success();
    if (Error E = trace(Manager::Legacy, Legacy))
      return E;
    auto Printer = find_if(
        Rows, [&](const Row &R) { return R.Legacy == LegacySteps.size() - 1; });
    if (!New.failed() && New.Code.empty() && Printer != Rows.end() &&
        Printer->Is == Fate::Missing) {
      blameList(*Printer, Cause::Fails);
      return Error::success();
    }
    if (!Function.empty() && Legacy.Seen.After.empty())
      return createStringError("llc prints no dump of the function, which may "
                               "have no name, or a comma in it");
    Expected<bool> GoesOn = tryWithoutAbsent();
    if (GoesOn && !*GoesOn)
      GoesOn = tryParting();
    if (!GoesOn || !*GoesOn)
      return GoesOn.takeError();
  }
  Made.IsWhole = true;
  return Error::success();
}

void Inquiry::judge() {
  Verdict &V = Made.Is;
  // The new pipeline cannot be blamed where the legacy one breaks down.
  auto SetAside = [&](StringRef Why) {
    V.Is = C.Line ? Verdict::Skipped : Verdict::Trouble;
    V.Message = Why;
  };
  Legacy = compile(Manager::Legacy, {});
  if (Legacy.failed())
    return SetAside(Legacy.Failure);
  bool IsOpaque = !Assembly::hasCode(Legacy.Code);
  New = compile(Manager::New, {});
  if (!New.failed() && New.Code == Legacy.Code) {
    auto Flags =
        to_vector(concat<const std::string>(C.Flags, Llc.getJob().Options));
    if (Legacy.Code.empty() || (IsOpaque && !findFlag(Flags, "filetype") &&
                                !findFlag(Flags, "asm-verbose")))
      V = {Verdict::Skipped, "it gives no function's code", "", {}, {}};
    return;
  }

  V.Is = !New.failed()             ? Verdict::Failed
         : New.Is == Verdict::Hang ? Verdict::Hang
                                   : Verdict::Crash;
  Lines = New.Failure;
  std::string First = Legacy.Code;
  if (IsOpaque) {
    Legacy = compileWithout(Manager::Legacy, {});
    if (!New.failed())
      New = compileWithout(Manager::New, {});
  }
  std::string Why = "no compilation showed its cause";
  if (V.Is == Verdict::Hang)
    Why = "the new pipeline does not end";
  else if (IsOpaque && !New.failed() && Legacy.Code == New.Code)
    Why = "the outputs differ, though the assembly with comments does not";
  else if (Error E = search())
    Why = toString(std::move(E));
  if (!Made.Causes.empty())
    return;
  while (!New.failed() && affords(1))
    if (compile(Manager::Legacy, {}).Code != First)
      return SetAside("the legacy pipeline's output differs from run to run");
  Made.IsWhole = false;
  blame("unexplained", "", Why);
}

Outcome Inquiry::run() {
  judge();
  Made.Compiles = Compiles;
  return Made;
}

Outcome audit::inquire(const Subject &Llc, const Case &C) {
  return Inquiry(Llc, C).run();
}
