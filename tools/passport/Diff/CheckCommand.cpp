#include "Commands.h"
#include "Corpus/ModuleFiles.h"
#include "Support/Diagnostics.h"
#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static cl::SubCommand
    Command("check", "Look for porting mistakes, and count analyses, as in: "
                     "passport check --plugin=libMine.so a.ll -- -O2");
static cl::list<std::string>
    Paths(cl::Positional, cl::OneOrMore, cl::sub(Command),
          cl::desc("<files or folders> -- <llc flags>"));
static cl::list<std::string>
    Passes("pass", cl::sub(Command), cl::CommaSeparated, cl::value_desc("name"),
           cl::desc("The passes to check, or all (default: those of the "
                    "plugins, or with no plugin all)"));

cl::SubCommand &passport::tool::getCheckCommand() { return Command; }

namespace {

class Session {
public:
  explicit Session(const Llc &Compiler) : Compiler(Compiler) {}

  Error check(StringRef Input);
  Expected<Status> summarise(bool HadTrouble) const;

private:
  Error watchTwins(StringRef Input, json::Object &Optional);
  Error compareManagers(StringRef Input, const json::Object &Optional);
  void report(StringRef Input, StringRef Pass, StringRef Kind,
              StringRef Message, StringRef Function);

  const Llc &Compiler;
  absl::btree_set<std::string> Checked, Mistakes;
  /// For each analysis, how often it was computed: legacy, then new.
  absl::btree_map<std::string, std::pair<int64_t, int64_t>> Computed;
};

} // namespace

/// Each mistake is shown once, where it was first seen.
void Session::report(StringRef Input, StringRef Pass, StringRef Kind,
                     StringRef Message, StringRef Function) {
  if (!Mistakes.insert((Pass + ":" + Message).str()).second)
    return;
  outs() << Input << ": " << Kind << ": " << quote(Pass) << ": " << Message;
  if (!Function.empty())
    outs() << " (in function " << quote(Function) << ')';
  outs() << '\n';
}

Error Session::watchTwins(StringRef Input, json::Object &Optional) {
  bool HasPlugin = !Compiler.Plugins.empty() || Compiler.hasFlag("load") ||
                   Compiler.hasFlag("load-pass-plugin");
  std::string Chosen = join(Passes, ",");
  ScratchFile Report;
  std::vector<std::string> Flags = {"-passport-check=" + Report.getPath()};
  if (Passes.empty())
    Chosen = HasPlugin ? "added" : "all";
  else
    Flags.push_back("-passport-native=" + Chosen);
  Flags.push_back("-passport-check-passes=" + Chosen);

  Error Failure = Compiler.run(Manager::New, Input, Flags).takeError();
  Expected<std::vector<json::Object>> Records = Report.readRecords();
  if (!Records)
    return joinErrors(std::move(Failure), Records.takeError());
  for (json::Object &Record : *Records)
    if (json::Object *Watched = Record.getObject("optional"))
      Optional = std::move(*Watched);
    else
      report(Input, textOf(Record, "pass"), textOf(Record, "kind"),
             textOf(Record, "message"), textOf(Record, "function"));
  for (const auto &[Name, IsOptional] : Optional)
    Checked.insert(Name.str());
  return Failure;
}

/// The text between \p Open and \p Close, or nothing.
static StringRef between(StringRef Line, StringRef Open, StringRef Close) {
  return Line.split(Open).second.rsplit(Close).first;
}

Error Session::compareManagers(StringRef Input, const json::Object &Optional) {
  // Watching computes analyses of its own, so they are counted in another run.
  ScratchFile Report, Plan;
  Expected<Output> New = Compiler.run(Manager::New, Input,
                                      {"-passport-check=" + Report.getPath(),
                                       "-passport-plan=" + Plan.getPath()});
  if (!New)
    return New.takeError();
  // Bisection names each pass that asks whether to run, as optnone has it ask.
  Expected<Output> Legacy =
      Compiler.run(Manager::Legacy, Input,
                   {"-debug-pass=Executions", "-opt-bisect-limit=-1"});
  if (!Legacy)
    return Legacy.takeError();

  absl::btree_map<std::string, int64_t> Runs;
  absl::btree_set<std::string> Askers;
  for (StringRef Line : split(Legacy->Errors, '\n'))
    if (Line.starts_with("BISECT: "))
      Askers.insert(Line.split(") ").second.split(" on ").first.str());
    else
      ++Runs[between(Line, "Executing Pass '", "' on ").str()];

  absl::btree_set<std::string> Seen;
  json::Object Planned, Counts;
  if (Error E = Plan.readLastRecord().moveInto(Planned))
    return E;
  if (Error E = Report.readLastRecord().moveInto(Counts))
    return E;
  for (const json::Value &Step : *Planned.getArray("steps")) {
    const json::Object &S = *Step.getAsObject();
    std::string Name = textOf(S, "name").str();
    int64_t Ran = Runs[textOf(S, "description").str()];
    if (!Ran || !Seen.insert(Name).second)
      continue;
    if (S.getBoolean("analysis") == true)
      Computed[Name].first += Ran;
    bool Asks = Askers.contains(Name);
    if (Optional.getBoolean(Name).value_or(Asks) != Asks)
      report(Input, Name, "optnone",
             Asks ? "optnone skips the legacy pass, but not the twin, which "
                    "says isRequired()"
                  : "optnone skips the twin, but the legacy pass did not call "
                    "skipFunction()",
             "");
  }

  for (const auto &[Name, Count] : *Counts.getObject("computed"))
    Computed[Name.str()].second += Count.getAsInteger().value_or(0);
  return Error::success();
}

Error Session::check(StringRef Input) {
  json::Object Optional;
  if (Error E = watchTwins(Input, Optional))
    return E;
  return compareManagers(Input, Optional);
}

Expected<Status> Session::summarise(bool HadTrouble) const {
  if (!Computed.empty()) {
    outs() << absl::StrFormat("\n%-40s %8s %8s\n", "times computed", "legacy",
                              "new");
    for (const auto &[Name, Times] : Computed)
      outs() << absl::StrFormat("%-40s %8d %8d\n", Name, Times.first,
                                Times.second);
    outs() << '\n';
  }
  outs() << Checked.size() << " passes checked, " << Mistakes.size()
         << " mistakes\n";
  // A pass with a mistake may be what made llc fail.
  if (!Mistakes.empty() || HadTrouble)
    return Mistakes.empty() ? Trouble : Found;
  for (const std::string &Name : Passes)
    if (Name != "all" && !Checked.contains(Name))
      return createStringError("no twin of " + quote(Name) +
                               " ran on these inputs, with these flags");
  if (Checked.empty())
    return createStringError("no pass to check ran on these inputs");
  return Clean;
}

Expected<Status> passport::tool::runCheck(const Llc &Compiler) {
  Expected<std::vector<std::string>> Inputs = findInputs(Paths);
  if (!Inputs)
    return Inputs.takeError();
  Session S(Compiler);
  bool HadTrouble = false;
  for (const std::string &Input : *Inputs)
    if (Error E = S.check(Input)) {
      printError(std::move(E));
      HadTrouble = true;
    }
  return S.summarise(HadTrouble);
}
