#include "Diff/MistakeSearch.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "Toolchain/Subcommand.h"
#include "absl/strings/str_format.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runCheck;
static Subcommand Command("check",
                          "Look for porting mistakes, as in: passport "
                          "check --plugin=libMine.so a.ll -- -O2",
                          runCheck);
static CaseOptions Opts(Command);
static cl::opt<bool>
    WithCounts("counts", cl::sub(Command),
               cl::desc("Show how often each manager computed each analysis"));

namespace {
/// All cases' reports together.
struct Totals {
  void add(const Case &C, const MistakeReport &Own, Verdict &V);
  void printCounts() const;
  json::Object toJSON();

  std::set<std::string> Checked, WithTwin, Shown, Blamed;
  std::map<std::string, std::pair<int64_t, int64_t>> Computed;
  json::Array Mistakes;
  /// Whether a case failed, and no mistake accounts for that.
  bool HasTrouble = false;
};
} // namespace

void Totals::add(const Case &C, const MistakeReport &Own, Verdict &V) {
  Checked.insert(Own.Checked.begin(), Own.Checked.end());
  WithTwin.insert(Own.WithTwin.begin(), Own.WithTwin.end());
  for (const auto &[Name, Times] : Own.Computed) {
    Computed[Name].first += Times.first;
    Computed[Name].second += Times.second;
  }
  HasTrouble |= V.Is == Verdict::Trouble && Own.Mistakes.empty();
  if (!Own.Mistakes.empty() && V.Is == Verdict::Passed)
    V.Is = Verdict::Failed;

  // Each mistake is shown once, where it was first seen.
  for (const Mistake &M : Own.Mistakes) {
    if (!Shown.insert(M.Pass + ":" + M.Message).second)
      continue;
    Blamed.insert(M.Analysis);
    V.Details +=
        C.getLabel() + ": " + M.Kind + ": " + quote(M.Pass) + ": " + M.Message +
        (M.Function.empty() ? "" : " (in function " + quote(M.Function) + ")") +
        "\n  remedy: " + M.getRemedy().str() + '\n';
    Mistakes.push_back(
        json::Object{{"input", toJSONText(C.Input)},
                     {"line", C.Line ? json::Value(C.Line) : nullptr},
                     {"kind", M.Kind},
                     {"pass", M.Pass},
                     {"function", M.Function},
                     {"message", M.Message},
                     {"remedy", M.getRemedy()}});
  }
}

void Totals::printCounts() const {
  std::string Rows;
  for (const auto &[Name, Times] : Computed)
    if (WithCounts || Blamed.count(Name))
      Rows +=
          absl::StrFormat("%-40s %8d %8d\n", Name, Times.first, Times.second);
  if (!Rows.empty())
    outs() << absl::StrFormat("\n%-40s %8s %8s\n", "times computed", "legacy",
                              "new")
           << Rows << '\n';
}

json::Object Totals::toJSON() {
  json::Array Counts;
  for (const auto &[Name, Times] : Computed)
    Counts.push_back(json::Object{
        {"analysis", Name}, {"legacy", Times.first}, {"new", Times.second}});
  return json::Object{{"mistakes", std::move(Mistakes)},
                      {"checked", json::Array(Checked)},
                      {"computed", std::move(Counts)}};
}

static Expected<Status> runCheck(const CompileJob &Llc) {
  Expected<std::vector<Case>> Cases = Opts.findCases();
  if (!Cases)
    return Cases.takeError();
  const MistakeSearch Search{Side::forManager(Llc, Manager::Legacy),
                             Side::forManager(Llc, Manager::New),
                             Opts.getWatched(Llc, /*Otherwise=*/"all"),
                             /*ForcesTwins=*/!Opts.Passes.empty()};

  std::vector<MistakeReport> Reports(Cases->size());
  Totals Sum;
  Survey All(Opts, "clean", "mistakes");
  All.run(
      "checking", *Cases,
      [&](size_t I) {
        Reports[I] = Search.run((*Cases)[I]);
        return std::move(Reports[I].Outcome);
      },
      [&](size_t I, Verdict &V) {
        Sum.add((*Cases)[I], std::exchange(Reports[I], {}), V);
      });

  Activity Watched = All.Watched;
  // Of all LLVM's passes, only those with twins were watched.
  if (Search.Watched == "all")
    for (auto Pass = All.Watched.Passes.begin();
         Pass != All.Watched.Passes.end();)
      Pass = Sum.Checked.count(Pass->first) ? std::next(Pass)
                                            : All.Watched.Passes.erase(Pass);
  if (!Opts.AsJSON)
    Sum.printCounts();
  All.finish("passport-check",
             Twine(Sum.Checked.size()) + " passes checked, " +
                 Twine(Sum.Shown.size()) + " mistakes",
             Sum.toJSON());

  if (Sum.HasTrouble)
    return Trouble;
  if (!Sum.Shown.empty() || All.Counts[Verdict::Crash] ||
      All.Counts[Verdict::Hang])
    return Found;
  for (const std::string &Name : Opts.Passes)
    if (Name != "all" && !Sum.Checked.count(Name))
      return createStringError("no twin of " + quote(Name) +
                               " ran on these inputs, with these flags");
  for (const auto &[Name, Of] : All.Watched.Passes)
    if (Search.Watched == "added" && Of.hasRun() && !Sum.Checked.count(Name) &&
        Sum.WithTwin.count(Name))
      return createStringError("the twin of " + quote(Name) +
                               " did not run; name it with --pass");
  if (Sum.Checked.empty())
    return createStringError("no pass to check ran on these inputs");
  if (Error E = Watched.checkRan(Opts.Passes))
    return E;
  return Clean;
}
