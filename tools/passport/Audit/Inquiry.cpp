#include "Audit/Inquiry.h"
#include "Audit/Alignment.h"
#include "Audit/Trace.h"
#include "Diff/Assembly.h"
#include "Diff/TextDiff.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;
using namespace passport::tool;

constexpr unsigned MaxCompiles = 12;

namespace {
/// One side of the case, as it was last compiled.
struct Compiled {
  std::string Code = "", Log = "";
  /// Why llc failed, if it did.
  std::string Failure = "";
  /// The passes that are turned off.
  std::vector<std::string> Off = {};
  /// The function that Seen is of.
  std::optional<std::string> Traced = std::nullopt;
  Trace Seen = {};
};

class Inquiry {
public:
  Inquiry(const Subject &Llc, const Case &C) : Llc(Llc), C(C) {}
  Outcome run();

private:
  bool affords(unsigned Count) const {
    return Made.Compiles + Count <= MaxCompiles;
  }
  Expected<Output> compile(Manager Under, const Case &On,
                           ArrayRef<std::string> Flags);
  Compiled compileSide(Manager Under, ArrayRef<std::string> Off,
                       std::vector<std::string> Flags);
  Error trace(Manager Under, Compiled &Side, StringRef Without = "");
  std::set<std::string> findModifiers();
  std::vector<std::string> getTargetFlags() const;
  std::string spellPlace(Manager Under, const Row &R) const;

  void blame(StringRef Kind, StringRef Pass, const Twine &Message,
             Cause::Harm Effect = Cause::MayBeWrong);
  void blameList(const Row &R, Cause::Harm Effect = Cause::MayBeWrong) {
    blame(nameOf(R.Is), R.Pass, R.Message, Effect);
  }
  void blameTwin(const Row &R);
  void blameEnd();
  void blameRefusal(Error Refusal);
  const Row *findParting() const;
  bool acts(const Row &R) const;
  bool isAlone(const Row &R) const;

  Expected<bool> tryWithoutAbsent();
  Expected<bool> tryParting();
  Error search();

  const Subject &Llc;
  const Case &C;
  Outcome Made;
  Compiled Legacy, New;
  Pipeline LegacySteps, NewSteps;
  std::vector<Row> Rows;
  /// The first that differs, or empty if none does; and the lines that show it.
  std::string Function, Lines;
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
  size_t At =
      std::mismatch(Left.begin(), Left.end(), Right.begin(), Right.end())
          .first -
      Left.begin();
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

Expected<Output> Inquiry::compile(Manager Under, const Case &On,
                                  ArrayRef<std::string> Flags) {
  ++Made.Compiles;
  return Llc.run(Under, On, Flags);
}

Compiled Inquiry::compileSide(Manager Under, ArrayRef<std::string> Off,
                              std::vector<std::string> Flags) {
  append_values(Flags, "-filetype=asm", "-asm-verbose");
  if (!Off.empty())
    Flags.push_back("-opt-disable=" + join(Off, ","));
  Compiled Side;
  Side.Off = Off;
  if (Expected<Output> Said = compile(Under, C, Flags)) {
    Side.Code = std::move(Said->Out);
    Side.Log = std::move(Said->Errors);
  } else {
    Error E = Said.takeError();
    Side.Log = getErrors(E);
    Side.Failure = toString(std::move(E));
  }
  return Side;
}

/// Brings \p Side's trace up to date, with one more pass turned off if
/// \p Without names one.
Error Inquiry::trace(Manager Under, Compiled &Side, StringRef Without) {
  if (Side.Traced == Function && Without.empty())
    return Error::success();
  std::vector<std::string> Off = Side.Off;
  if (!Without.empty())
    Off.push_back(Without.str());
  // An empty filter would let every function through.
  std::string Filter = Function.empty() ? " " : Function;
  Compiled Again =
      compileSide(Under, Off,
                  Under == Manager::New ? Trace::getNewFlags(Filter)
                                        : Trace::getLegacyFlags(Filter));
  if (Under == Manager::Legacy && !Again.Failure.empty())
    return createStringError("the legacy pipeline fails when it is watched, "
                             "or without " +
                             quote(Without));
  if (Without.empty() && Again.Code != Side.Code)
    return createStringError("the output under " + describe(Under) +
                             " varies, or changes when it is watched");
  if (Error E = LegacySteps.empty()
                    ? parseLegacy(Again.Log).moveInto(LegacySteps)
                    : Error::success())
    return E;
  Again.Traced = Function;
  Again.Seen = Under == Manager::New
                   ? Trace::readNew(Again.Log, NewSteps, Function)
                   : Trace::readLegacy(Again.Log, LegacySteps);
  Again.Log.clear();
  Side = std::move(Again);
  return Error::success();
}

std::set<std::string> Inquiry::findModifiers() {
  return readModifiers(
      compileSide(Manager::Legacy, Legacy.Off, {"-debug-pass=Executions"}).Log,
      Function);
}

std::vector<std::string> Inquiry::getTargetFlags() const {
  auto Flags =
      to_vector(concat<const std::string>(C.Flags, Llc.getJob().Options));
  std::string Text = expectedToOptional(readFile(C.Input)).value_or("");
  std::string Own = expectedToOptional(getBitcodeTargetTriple({Text, C.Input}))
                        .value_or(StringRef(Text)
                                      .split("target triple = \"")
                                      .second.split('"')
                                      .first.str());
  // Only the architecture decides which passes llc knows.
  return {"-mtriple=" +
              findFlag(Flags, "mtriple").value_or(Own).split('-').first.str(),
          "-march=" + findFlag(Flags, "march").value_or("").str()};
}

/// As -stop-before takes it. The managers count a pass's runs from 0 and 1.
std::string Inquiry::spellPlace(Manager Under, const Row &R) const {
  bool IsNew = Under == Manager::New;
  ArrayRef<Step> Steps = IsNew ? NewSteps : LegacySteps;
  size_t At = (IsNew ? R.New : R.Legacy).value_or(0);
  const Step &Own = Steps[At];
  return Own.Name + "," +
         utostr(IsNew + count_if(Steps.take_front(At), [&](const Step &S) {
                  return S.Name == Own.Name && S.On == Own.On;
                }));
}

void Inquiry::blame(StringRef Kind, StringRef Pass, const Twine &Message,
                    Cause::Harm Effect) {
  if (!New.Failure.empty())
    Effect = Cause::Fails;
  else if (Legacy.Code != New.Code && Effect != Cause::Worse && hasSameCode(Legacy.Code, New.Code))
    Effect = Cause::Comments;
  Made.Causes.push_back({Kind.str(), Pass.str(), Message.str(), Effect, Lines});
}

/// The twin of \p R made other code from the same.
void Inquiry::blameTwin(const Row &R) {
  size_t At = R.New.value_or(0);
  const Step &Twin = NewSteps[At];
  bool IsRightAlone = false;
  if (New.Seen.getBefore(At).IsMachine && affords(3)) {
    std::string Place = spellPlace(Manager::New, R);
    ScratchFile Stopped("mir");
    Stopped.write(
        compileSide(Manager::New, New.Off, {"-stop-before=" + Place}).Code);
    Case Rest = C;
    Rest.Input = Stopped.getPath();
    std::vector<std::string> Flags = Trace::getNewFlags(Function);
    append_values(Flags, "-start-before=" + Place, "-x=mir");
    Expected<Output> Said = compile(Manager::New, Rest, Flags);
    Error E = Said.takeError();
    std::string Log = E ? getErrors(E) : Said->Errors;
    consumeError(std::move(E));
    IsRightAlone =
        Trace::readNew(Log, NewSteps, Function, At).getBefore(At + 1).Blocks ==
        Legacy.Seen.getBefore(R.Legacy.value_or(0) + 1).Blocks;
  }
  if (!IsRightAlone)
    return blame("differs", R.Pass,
                 "from the same code, " + quote(Twin.Text) +
                     " makes other code than the legacy pass; it acts "
                     "differently, or gets other arguments");

  // A pass that changes the code, and does not say so, keeps every analysis.
  std::set<std::string> Modifiers = findModifiers();
  std::vector<const Row *> Silent;
  for (const Row &Each : ArrayRef(Rows.data(), &R))
    if (Each.New && Each.Legacy && New.Seen.getBefore(*Each.New).IsMachine &&
        New.Seen.After.count(*Each.New) && New.Seen.changes(*Each.New) &&
        !New.Seen.Invalidating.count(*Each.New) &&
        !Modifiers.count(LegacySteps[*Each.Legacy].Text))
      Silent.push_back(&Each);
  if (Silent.size() != 1)
    return blame("cached-analysis", R.Pass,
                 "it makes the legacy pass's code if it computes its analyses "
                 "afresh, but not with those that the manager has kept");
  std::vector<std::string> Kept;
  for (const std::string &Class : New.Seen.Held[Silent[0]->New.value_or(0)])
    if (New.Seen.Held[At].count(Class) && !StringRef(Class).contains("Proxy"))
      Kept.push_back(Class);
  blame("stale-analysis", Silent[0]->Pass,
        "it changes the code and reports no change, so the manager keeps " +
            join(Kept, ", ") + "; " + quote(R.Pass) +
            " then goes wrong, and is right with fresh analyses");
}

/// No dump differs. What is left is the printer, or a change that none shows.
void Inquiry::blameEnd() {
  if (!affords(4))
    return;
  std::set<std::string> Modifiers = findModifiers();
  std::vector<const Row *> Unseen;
  for (const Row &R : Rows)
    if (R.Is != Fate::Same && R.Legacy &&
        Modifiers.count(LegacySteps[*R.Legacy].Text))
      Unseen.push_back(&R);

  // Both printers get one file. The last pass before them may be one that the
  // legacy manager cannot stop at.
  std::optional<bool> PrintAlike;
  for (const Row &R : reverse(ArrayRef(Rows).drop_back())) {
    if (R.Is != Fate::Same || !LegacySteps[R.Legacy.value_or(0)].HasDump ||
        is_contained({"stack-frame-layout", "machineverifier"}, R.Pass))
      continue;
    ScratchFile Stopped("mir");
    Stopped.write(compileSide(Manager::Legacy, Legacy.Off,
                              {"-stop-after=" + spellPlace(Manager::Legacy, R)})
                      .Code);
    Case Rest = C;
    Rest.Input = Stopped.getPath();
    auto Print = [&](Manager Under) {
      return expectedToOptional(compile(
          Under, Rest, {"-start-after=" + spellPlace(Under, R), "-x=mir"}));
    };
    std::optional<Output> Old = Print(Manager::Legacy),
                          Own = Print(Manager::New);
    if (Old && Own)
      PrintAlike = Old->Out == Own->Out;
    if (PrintAlike == false)
      erase_if(Unseen, [&](const Row *Each) { return Each < &R; });
    break;
  }
  if (PrintAlike == false && Unseen.empty() && Rows.back().Is == Fate::Same)
    blame("differs", Rows.back().Pass,
          "from the same machine code, its twin prints something else");
  else if (PrintAlike == true && Unseen.size() == 1)
    blameList(*Unseen.front());
}

/// The new pipeline could not be built.
void Inquiry::blameRefusal(Error Refusal) {
  std::string Errors = getErrors(Refusal);
  consumeError(std::move(Refusal));
  if (Subject::lacksPipeline(Errors))
    return blame("no-pipeline", "", "the target has no new pipeline");
  // The builder names the hook that it lacks, and a hook is named for its pass.
  std::string Said = Output{1, "", Errors}.getHeadline();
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

/// The row after which the function is never the same again.
const Row *Inquiry::findParting() const {
  const Row *Parting = nullptr;
  size_t OldEnd = 0, NewEnd = 0;
  bool WasSame = true;
  for (const Row &R : Rows) {
    if (!New.Failure.empty() && R.New && R.New >= New.Seen.Last)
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

/// Turns off the first optional pass that only the legacy pipeline has, and
/// that acts on the function. False if there is none.
Expected<bool> Inquiry::tryWithoutAbsent() {
  for (const Row &R : Rows) {
    // One name turns off all of a pass's runs.
    bool RunsInNew = any_of(Rows, [&](const Row &Each) {
      return Each.Pass == R.Pass && Each.New && Each.Is != Fate::Placeholder;
    });
    if ((R.Is != Fate::Missing && R.Is != Fate::Placeholder) || RunsInNew ||
        !Legacy.Seen.Optional.count(R.Pass) || is_contained(R.Pass, ','))
      continue;
    if (!acts(R) || !affords(2) || !Tried.insert(R.Pass).second)
      continue;
    std::string Before = Legacy.Code;
    if (Error E = trace(Manager::Legacy, Legacy, R.Pass))
      return E;
    if (Legacy.Code != Before && New.Failure.empty()) {
      Lines = cantFail(diffTexts("legacy", Before, "without", Legacy.Code));
      blameList(R, Cause::Worse);
    }
    return true;
  }
  return false;
}

/// Deals with the pass at which the two sides part. True if the inquiry can go
/// on without it.
Expected<bool> Inquiry::tryParting() {
  if (Error E = trace(Manager::New, New))
    return E;
  const Row *R = findParting();
  if (!R && New.Failure.empty()) {
    blameEnd();
    return false;
  }
  if (!R) {
    // An error that names no function may come of any.
    if (NamesFunction && New.Seen.Last) {
      auto Failed = find_if(
          Rows, [&](const Row &Each) { return Each.New == New.Seen.Last; });
      blame("crash",
            Failed == Rows.end() ? NewSteps[*New.Seen.Last].Name : Failed->Pass,
            "it fails on the code that the legacy pipeline has there");
    }
    return false;
  }
  // A function that a pass makes goes through the others from the start.
  if (New.Seen.After.empty()) {
    auto Maker = find_if(Rows, [&](const Row &Each) {
      return Each.Is != Fate::Same && acts(Each);
    });
    if (Maker == Rows.end())
      return false;
    R = &*Maker;
  }
  if (!isAlone(*R) || R->Is == Fate::Unmatched)
    return false;

  // A difference may last, and yet not be the one that reaches the output.
  bool CanGoWithout = Legacy.Seen.Optional.count(R->Pass) &&
                      Tried.insert(R->Pass).second && affords(5) &&
                      New.Failure.empty();
  if (!CanGoWithout) {
    R->Is == Fate::Same ? blameTwin(*R) : blameList(*R);
    return false;
  }
  auto Twin = find_if(
      Rows, [&](const Row &Each) { return Each.Pass == R->Pass && Each.New; });
  Compiled Old = Legacy, Own = New;
  // Later passes may need it after all. The dumps must then do.
  bool IsNeeded = errorToBool(trace(Manager::Legacy, Old, R->Pass)) ||
                  (Twin != Rows.end() &&
                   errorToBool(trace(Manager::New, Own,
                                     NewSteps[Twin->New.value_or(0)].Name))) ||
                  !Own.Failure.empty();
  if (IsNeeded || hasSameCode(Old.Code, Own.Code) ||
      findFunction(Old.Code, Own.Code) != Function)
    R->Is == Fate::Same ? blameTwin(*R) : blameList(*R);
  if (IsNeeded)
    return false;
  Legacy = std::move(Old);
  New = std::move(Own);
  return true;
}

Error Inquiry::search() {
  Expected<Output> List = compile(Manager::New, C, {"-print-pipeline-passes"});
  if (!List) {
    blameRefusal(List.takeError());
    return Error::success();
  }
  if (Error E = parseNew(List->Out).moveInto(NewSteps))
    return E;
  if (!New.Failure.empty()) {
    StringRef After = StringRef(New.Log).rsplit("\" on function \"").second;
    NamesFunction = !After.empty();
    Function = After.empty() ? findFunction(Legacy.Code, "")
                             : After.split("\"\n").first.str();
  }
  while (!New.Failure.empty() || Legacy.Code != New.Code) {
    if (New.Failure.empty()) {
      Function = findFunction(Legacy.Code, New.Code);
      if (Error E =
              diffTexts("legacy", Legacy.Code, "new", New.Code).moveInto(Lines))
        return E;
    }
    if (!affords(2))
      return Error::success();
    if (Error E = trace(Manager::Legacy, Legacy))
      return E;
    if (Rows.empty()) {
      std::vector<std::string> Target = getTargetFlags();
      Llc.markAids(LegacySteps, Target);
      Rows = Alignment(LegacySteps, NewSteps, Llc, Target).Rows;
    }
    auto Printer = find_if(
        Rows, [&](const Row &R) { return R.Legacy == LegacySteps.size() - 1; });
    if (New.Failure.empty() && New.Code.empty() && Printer != Rows.end() &&
        Printer->Is == Fate::Missing) {
      blameList(*Printer, Cause::Fails);
      return Error::success();
    }
    Expected<bool> GoesOn = tryWithoutAbsent();
    if (GoesOn && !*GoesOn)
      GoesOn = tryParting();
    if (!GoesOn || !*GoesOn)
      return GoesOn.takeError();
  }
  Made.IsWhole = true;
  return Error::success();
}

Outcome Inquiry::run() {
  Verdict &V = Made.Is;
  Expected<Output> Old = compile(Manager::Legacy, C, {});
  if (!Old) {
    // The new pipeline cannot be blamed where the legacy one breaks down.
    V.Is = C.Line ? Verdict::Skipped : Verdict::Trouble;
    V.Message = toString(Old.takeError());
    return Made;
  }
  bool IsObject = !Assembly::hasCode(Old->Out);
  Expected<Output> Own = compile(Manager::New, C, {});
  if (Own && Own->Out == Old->Out) {
    if (Old->Out.empty()) {
      V.Is = Verdict::Skipped;
      V.Message = "llc wrote nothing to compare";
    }
    return Made;
  }

  V.Is = Verdict::Failed;
  Legacy.Code = Old->Out;
  if (Own) {
    New.Code = Own->Out;
  } else {
    Error E = Own.takeError();
    New.Log = getErrors(E);
    V.fail(std::move(E));
    V.Is = V.Is == Verdict::Hang ? Verdict::Hang : Verdict::Crash;
    New.Failure = std::exchange(V.Message, "");
    Lines = New.Failure + '\n';
  }
  // Functions are told apart only in assembly with comments.
  if (IsObject) {
    Legacy = compileSide(Manager::Legacy, {}, {});
    if (Own)
      New = compileSide(Manager::New, {}, {});
  }
  std::string Why = "no compilation showed its cause";
  if (V.Is == Verdict::Hang)
    Why = "the new pipeline does not end";
  else if (IsObject && New.Failure.empty() && Legacy.Code == New.Code)
    Why = "the outputs differ, though the assembly with comments does not";
  else if (Error E = search())
    Why = toString(std::move(E));
  if (Made.Causes.empty()) {
    Made.IsWhole = false;
    blame("unexplained", "", Why);
  }
  return Made;
}

Outcome audit::inquire(const Subject &Llc, const Case &C) {
  return Inquiry(Llc, C).run();
}
