#include "Diff/MistakeSearch.h"
#include "NewPM/TwinTable.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

StringRef Mistake::getRemedy() const {
  return StringSwitch<StringRef>(Kind)
      .Case("stale-analysis",
            "update it in the pass, or do not preserve it; after "
            "RenumberBlocks(), a tree needs updateBlockNumbers()")
      .Case("unreported-change",
            "return true, or the preserved set, whenever the code changes")
      .Case("dangling-result", "keep what it points to as well, or have its "
                               "invalidate() ask the Invalidator about that")
      .Case("preserved-sets",
            "have the twin preserve what getAnalysisUsage() does")
      .Case("properties",
            "give the twin the legacy pass's getSetProperties() and "
            "getClearedProperties(), and an MFPropsModifier in run()")
      .Case("required-properties",
            "give the twin the legacy pass's getRequiredProperties()")
      .Case("optnone", "give the twin isRequired() if, and only if, the legacy "
                       "pass does not call skipFunction()")
      .Case("scheduled-twice", "add it once")
      .Case("drops-ir-analyses",
            "start from getMachineFunctionPassPreservedAnalyses(), not "
            "PreservedAnalyses::none()")
      .Case("edits-ir", "make that change in a pass on the IR, or return "
                        "PreservedAnalyses::none()")
      .Case("eager-analysis",
            "do not ask for it, or use getCachedResult() where the legacy pass "
            "has getAnalysisIfAvailable()")
      .Case("cached-only", "ask for it with getResult(), not getCachedResult()")
      .Case("needs-optional",
            "test what getCachedResult() gives, or require the analysis")
      .Case("frees-machine-code",
            "preserve FunctionAnalysisManagerModuleProxy, or return "
            "PreservedAnalyses::all()")
      .Case("wrong-key", "name the analysis itself in PA.getChecker<>()")
      .Case("never-expires",
            "have its invalidate() return true unless it is preserved")
      .Default("");
}

namespace {
class Searcher {
public:
  Searcher(const MistakeSearch &How, const Case &C, MistakeReport &Report)
      : How(How), C(C), Report(Report) {}

  Error compileLegacy();
  Error compileNew();
  /// In an LLVM with assertions, a later pass may die of a false claim.
  void explainCrash() { consumeError(watch("claims").takeError()); }

private:
  /// Adds the plugin's findings to the report, and returns its last record.
  Expected<json::Object> watch(StringRef Mode,
                               std::vector<std::string> Flags = {});
  void compareManagers(const json::Object &Plan, const json::Object &Summary);
  bool answersOptNone(const std::string &Pass) const;
  Error checkCache(const json::Object &Usual);
  Error checkClaims();

  const MistakeSearch &How;
  const Case &C;
  MistakeReport &Report;
  /// How often each legacy pass ran, by its description.
  std::map<std::string, int64_t> Runs;
  /// The legacy passes that asked whether to run.
  std::set<std::string> Askers;
};
} // namespace

Error Searcher::compileLegacy() {
  ScratchFile Counted;
  std::vector<std::string> Flags = Activity::getFlags(How.Watched, Counted);
  // Bisection names each pass that asks whether to run, as optnone has it ask.
  append_values(Flags, "-debug-pass=Executions", "-opt-bisect-limit=-1");
  Expected<Output> Said = How.Legacy.run(C, Flags);
  if (!Said)
    return Said.takeError();
  for (StringRef Line : split(Said->Errors, '\n'))
    if (Line.starts_with("BISECT: "))
      Askers.insert(Line.split(") ").second.split(" on ").first.str());
    else
      ++Runs[Line.split("Executing Pass '").second.rsplit("' on ").first.str()];
  return Report.Outcome.Watched.read(Counted);
}

/// The watched passes that this case runs: its pipeline may lack the others.
static std::string listForced(const MistakeSearch &How,
                              const MistakeReport &Report) {
  SmallVector<StringRef> Names;
  for (StringRef Name : split(How.Watched, ',')) {
    auto Own = Report.Outcome.Watched.Passes.find(Name.str());
    if (Name == "all" ||
        (Own != Report.Outcome.Watched.Passes.end() && Own->second.hasRun()))
      Names.push_back(Name);
  }
  return join(Names, ",");
}

Expected<json::Object> Searcher::watch(StringRef Mode,
                                       std::vector<std::string> Flags) {
  ScratchFile File;
  append_values(Flags, "-passport-check=" + File.getPath(),
                "-passport-check-mode=" + Mode.str(),
                "-passport-check-passes=" + How.Watched);
  if (How.ForcesTwins)
    Flags.push_back("-passport-native=" + listForced(How, Report));
  Error Failure = How.New.run(C, Flags).takeError();

  // A pass with a mistake may be what made llc fail.
  Expected<std::vector<json::Object>> Records = File.readRecords();
  if (!Records)
    return joinErrors(std::move(Failure), Records.takeError());
  for (const json::Object &R : *Records)
    if (R.get("kind"))
      Report.Mistakes.push_back(
          {textOf(R, "kind").str(), textOf(R, "pass").str(),
           textOf(R, "function").str(), textOf(R, "message").str(),
           textOf(R, "analysis").str()});
  if (Failure)
    return Failure;
  if (Records->empty() || !Records->back().getArray("runs"))
    return createStringError("the plugin's report is empty");
  return std::move(Records->back());
}

/// A required twin may look for optnone itself. LLVM's own are judged by
/// isRequired() alone, as Passport never asks them.
bool Searcher::answersOptNone(const std::string &Pass) const {
  if (findTwin(Pass))
    return false;
  std::string Flag = "-passport-check-optnone=" + Pass;
  std::optional<Output> Old = expectedToOptional(How.Legacy.run(C, Flag)),
                        New = expectedToOptional(How.New.run(C, Flag));
  return Old && New && Old->Out == New->Out;
}

void Searcher::compareManagers(const json::Object &Plan,
                               const json::Object &Summary) {
  const json::Object &Optional = *Summary.getObject("optional");
  // A twin that is in the pipeline may yet meet no function.
  for (const auto &Entry : Optional)
    if (auto Seen = Report.Outcome.Watched.Passes.find(Entry.first.str());
        Seen != Report.Outcome.Watched.Passes.end() && Seen->second.hasRun())
      Report.Checked.insert(Seen->first);
  for (const auto &[Name, Count] : *Summary.getObject("computed"))
    Report.Computed[Name.str()].second = Count.getAsInteger().value_or(0);

  std::set<std::string> Seen;
  for (const json::Value &Step : *Plan.getArray("steps")) {
    const json::Object &S = *Step.getAsObject();
    std::string Name = textOf(S, "name").str();
    if (S.getBoolean("has_twin") == true)
      Report.WithTwin.insert(Name);
    int64_t Ran = Runs[textOf(S, "description").str()];
    if (!Ran || !Seen.insert(Name).second)
      continue;
    if (S.getBoolean("analysis") == true)
      Report.Computed[Name].first = Ran;
    bool Asks = Askers.count(Name);
    if (Optional.getBoolean(Name).value_or(Asks) != Asks &&
        !(Asks && answersOptNone(Name)))
      Report.Mistakes.push_back({"optnone", Name, "",
                                 Asks
                                     ? "optnone skips the legacy pass, but not "
                                       "the twin, which says isRequired()"
                                     : "optnone skips the twin, but the legacy "
                                       "pass did not call skipFunction()"});
  }
}

/// The twin that was running, if that is why llc broke down.
static StringRef findWatched(const CompileError &B) {
  if (B.Is == CompileError::Refusal)
    return "";
  return StringRef(B.Errors)
      .split("Passport is watching: ")
      .second.take_until([](char C) { return C == '\n' || C == '\0'; });
}

/// First with the pipeline's own liveness, then with every analysis that a twin
/// may look for, and then with all of those but one.
Error Searcher::checkClaims() {
  Expected<json::Object> First = watch("claims");
  if (!First)
    return First.takeError();
  std::vector<std::string> Arrangements;
  for (const json::Value &Name : *First->getArray("looked_for"))
    Arrangements.emplace_back(Name.getAsString().value_or(""));
  if (!Arrangements.empty())
    Arrangements.insert(Arrangements.begin(), "none");
  for (const std::string &Without : Arrangements) {
    size_t Known = Report.Mistakes.size();
    Error E =
        watch("claims", {"-passport-check-without=" + Without}).takeError();
    // Only staleness depends on what is at hand, and each is said once.
    std::vector<Mistake> New(Report.Mistakes.begin() + ptrdiff_t(Known),
                             Report.Mistakes.end());
    Report.Mistakes.resize(Known);
    for (Mistake &M : New) {
      if ((M.Kind != "stale-analysis" && M.Kind != "never-expires") ||
          any_of(Report.Mistakes, [&](const Mistake &Old) {
            return Old.Pass == M.Pass &&
                   StringRef(Old.Message).starts_with(M.Message);
          }))
        continue;
      if (Without != "none")
        M.Message += ", if " + quote(Without) + " is absent";
      Report.Mistakes.push_back(std::move(M));
    }
    E = handleErrors(std::move(E),
                     [&](std::unique_ptr<CompileError> B) -> Error {
                       if (Without == "none" || findWatched(*B).empty())
                         return Error(std::move(B));
                       Report.Mistakes.push_back(
                           {"needs-optional", findWatched(*B).str(), "",
                            "the twin crashes without " + quote(Without) +
                                ", which the legacy pass does not require"});
                       return Error::success();
                     });
    if (E)
      return E;
  }
  return Error::success();
}

/// A twin that asks for what it needs does the same with an empty cache.
Error Searcher::checkCache(const json::Object &Usual) {
  Expected<json::Object> Emptied = watch("empty-cache");
  if (!Emptied)
    return handleErrors(
        Emptied.takeError(), [&](std::unique_ptr<CompileError> B) -> Error {
          StringRef Pass = findWatched(*B);
          if (Pass.empty())
            return Error(std::move(B));
          Report.Mistakes.push_back({"cached-only", Pass.str(), "",
                                     "the twin crashes unless what the legacy "
                                     "pass requires is in the cache"});
          return Error::success();
        });

  for (auto [Old, New] :
       zip(*Usual.getArray("runs"), *Emptied->getArray("runs"))) {
    const json::Object &A = *Old.getAsObject(), &B = *New.getAsObject();
    if (A.getInteger("before") == B.getInteger("before") &&
        A.getInteger("after") != B.getInteger("after") &&
        !textOf(B, "unasked").empty())
      Report.Mistakes.push_back(
          {"cached-only", textOf(B, "pass").str(), textOf(B, "function").str(),
           ("the legacy pass requires " + textOf(B, "unasked") +
            "; the twin does not ask, and gives other code unless it finds "
            "that in the cache")
               .str()});
  }
  return Error::success();
}

Error Searcher::compileNew() {
  if (Error E = checkClaims())
    return E;
  ScratchFile PlanFile;
  Expected<json::Object> Usual =
      watch("requests", {"-passport-plan=" + PlanFile.getPath()});
  if (!Usual)
    return Usual.takeError();
  Expected<json::Object> Plan = PlanFile.readLastRecord();
  if (!Plan)
    return Plan.takeError();
  compareManagers(*Plan, *Usual);
  return checkCache(*Usual);
}

MistakeReport MistakeSearch::run(const Case &C) const {
  MistakeReport Report;
  Searcher S(*this, C, Report);
  if (Error E = S.compileLegacy()) {
    Report.Outcome.fail(std::move(E), /*MaySkip=*/C.Line && New.refuses(C));
    if (Report.Outcome.Is == Verdict::Crash)
      S.explainCrash();
  } else if (Report.Outcome.Watched.isVacuous()) {
    Report.Outcome.fail(createStringError("it defines no function"),
                        /*MaySkip=*/true);
  } else if (ForcesTwins && listForced(*this, Report).empty()) {
    return Report;
  } else if (Error Later = S.compileNew()) {
    Report.Outcome.fail(std::move(Later));
  }

  // A twin that edits the IR in some function is right to give its analyses up.
  std::set<std::string> Editors;
  for (const Mistake &M : Report.Mistakes)
    if (M.Kind == "admits-editing-ir")
      Editors.insert(M.Pass);
  erase_if(Report.Mistakes, [&](const Mistake &M) {
    return Editors.count(M.Pass) &&
           (M.Kind == "admits-editing-ir" || M.Kind == "drops-ir-analyses");
  });
  return Report;
}
