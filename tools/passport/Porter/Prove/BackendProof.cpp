#include "Porter/Prove/BackendProof.h"
#include "Compat/CommonPasses.h"
#include "Diff/RunLines.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;
using tool::Case;

constexpr unsigned Seconds = 600;

namespace {
struct Trial {
  enum Result { Unused, NeedsGlobalISel, Same, OldChanged, NewDiffers };

  Expected<Result> judge(const Case &C, std::string &Why);
  Error watch(const Case &C, ArrayRef<std::string> Names);
  std::vector<std::string> listIdle() {
    std::scoped_lock Held(Lock);
    return {Idle.begin(), Idle.end()};
  }

  std::string Old, New;
  StringRef Prefix;
  /// The passes that no test has yet made act.
  std::set<std::string> Idle;
  std::mutex Lock{};
};
} // namespace

static Expected<Output> runLlc(const std::string &Llc, const Case &C,
                               ArrayRef<std::string> More = {}) {
  std::vector<std::string> Command = {Llc, makeAbsolute(C.Input), "-o", "-"};
  append_range(Command, C.Flags);
  append_range(Command, More);
  return execute(Command, Seconds);
}

/// A dump names a pass by its class, so they are told apart by halves.
Error Trial::watch(const Case &C, ArrayRef<std::string> Names) {
  if (Names.empty())
    return Error::success();
  Expected<Output> Said = runLlc(New, C,
                                 {"-enable-new-pm", "-print-changed=quiet",
                                  "-filter-passes=" + join(Names, ",")});
  if (!Said)
    return Said.takeError();
  // The dumps of -print-after start with a comment's mark.
  if (!StringRef("\n" + Said->Errors).contains("\n*** IR Dump After "))
    return Error::success();
  if (Names.size() == 1) {
    std::scoped_lock Held(Lock);
    Idle.erase(Names.front());
    return Error::success();
  }
  size_t Half = Names.size() / 2;
  if (Error E = watch(C, Names.take_front(Half)))
    return E;
  return watch(C, Names.drop_front(Half));
}

Expected<Trial::Result> Trial::judge(const Case &C, std::string &Why) {
  Output Before, Legacy, Ported;
  if (Error E = runLlc(Old, C).moveInto(Before))
    return E;
  if (Before.Status || Before.TimedOut || Before.Out.empty())
    return Unused;
  auto Differs = [&](const Output &After) {
    Why = After.Status ? After.getHeadline() : "it writes other code";
    return After.Status || After.TimedOut || After.Out != Before.Out;
  };
  if (Error E = runLlc(New, C).moveInto(Legacy))
    return E;
  if (Differs(Legacy))
    return OldChanged;
  if (!tool::findPartial(C.Flags).empty())
    return Unused;
  if (Error E = runLlc(New, C, {"-enable-new-pm"}).moveInto(Ported))
    return E;
  if (StringRef(Ported.Errors).contains(compat::GlobalISelRefusal))
    return NeedsGlobalISel;
  if (Differs(Ported))
    return NewDiffers;
  // A line for another target says nothing of this one.
  if (Error E = runLlc(New, C, {"-enable-new-pm", "-print-pipeline-passes"})
                    .moveInto(Ported))
    return E;
  if (!StringRef(Ported.Out).contains_insensitive(Prefix))
    return Unused;
  if (Error E = watch(C, listIdle()))
    return E;
  return Same;
}

/// A line for each way in which the two lists of passes differ.
Expected<std::string> BackendProof::auditLists(StringRef Llc,
                                               StringRef Flag) const {
  Expected<Output> Said =
      execute({Tools.Self, "audit", "--json", "--llc=" + Llc.str(), "--",
               Flag.str(), "-global-isel=0"});
  if (!Said)
    return Said.takeError();
  std::optional<json::Value> Report = expectedToOptional(parseJSON(Said->Out));
  if (!Report || !Report->getAsObject())
    return createStringError(Said->getHeadline());
  // A pass that was not registered has only a description to be matched by. So
  // those pass if they are as many as the ports that have no match.
  std::string Lines, Unmatched;
  int Surplus = 0;
  for (const json::Value &Each : *Report->getAsObject()->getArray("findings")) {
    const json::Object &Finding = *Each.getAsObject();
    StringRef Pass = textOf(Finding, "pass"), Kind = textOf(Finding, "kind");
    if (is_contained(compat::UsualFindings, Pass))
      continue;
    (Kind == "unmatched" ? Unmatched : Lines) +=
        (Kind + " " + quote(Pass) + ": " + textOf(Finding, "message") + "\n")
            .str();
    if (Kind == "unmatched")
      Surplus += is_contained(Passes, Pass) ? 1 : -1;
  }
  return Surplus ? Lines + Unmatched : Lines;
}

static Expected<std::vector<Case>> readCases(ArrayRef<std::string> Tests) {
  Expected<std::vector<std::string>> Paths = passport::findInputs(Tests);
  if (!Paths)
    return Paths.takeError();
  std::vector<Case> Cases;
  for (const std::string &Path : *Paths) {
    Expected<std::string> Text = readText(Path);
    if (!Text)
      return Text.takeError();
    copy_if(tool::readRunLines(Path, *Text), std::back_inserter(Cases),
            [](const Case &C) { return C.SkipReason.empty(); });
  }
  return Cases;
}

Expected<ProofResult> BackendProof::run() const {
  std::vector<Case> Cases;
  std::unique_ptr<WorkFolder> Work;
  if (Error E = readCases(Tests).moveInto(Cases))
    return E;
  if (Error E = WorkFolder::open(/*Keep=*/"").moveInto(Work))
    return E;
  if (Error E = buildLlc(*Work))
    return E;
  Trial Both{Build.getTools() + "/llc",
             Work->getPath("llc"),
             Prefix,
             {Passes.begin(), Passes.end()}};
  std::vector<Trial::Result> Results(Cases.size());
  std::vector<std::string> Reasons(Cases.size());
  if (Error E = runStage("testing", Cases.size(), Jobs, [&](size_t I) {
        return Both.judge(Cases[I], Reasons[I]).moveInto(Results[I]);
      }))
    return E;

  std::string Findings, Target;
  std::vector<std::string> Audit = {Tools.Self, "audit", "--lit",
                                    "--llc=" + Both.New};
  for (auto [C, Is, Why] : zip_equal(Cases, Results, Reasons)) {
    if (Is > Trial::Same)
      Findings +=
          C.getLabel() + ": under " +
          describe(Is == Trial::NewDiffers ? Manager::New : Manager::Legacy)
              .str() +
          ": " + Why + "\n";
    if (Is == Trial::NewDiffers && Audit.back() != makeAbsolute(C.Input))
      Audit.push_back(makeAbsolute(C.Input));
    for (StringRef Flag : C.Flags)
      if (Is >= Trial::Same && Target.empty() && Flag.starts_with("-mtriple="))
        Target = Flag;
  }
  size_t Same = count(Results, Trial::Same),
         Compared = Same + count(Results, Trial::NewDiffers) +
                    count(Results, Trial::OldChanged);
  if (Target.empty())
    return ProofResult{false, "not proven: no test with -mtriple= ran the "
                              "backend's whole pipeline"};
  if (is_contained(Results, Trial::NewDiffers))
    if (std::optional<Output> Causes = expectedToOptional(execute(Audit)))
      Findings += Causes->Out;
  Expected<std::string> Lists = auditLists(Both.New, Target);
  if (!Lists)
    return Lists.takeError();

  std::string Text = Findings + *Lists;
  if (size_t Count = count(Results, Trial::NeedsGlobalISel))
    Text +=
        "left out, as GlobalISel is not ported: " + countOf(Count, "command") +
        "\n";
  for (const std::string &Name : Both.Idle)
    Text += "no test made " + quote(Name) + " act\n";
  if (Same != Compared)
    return ProofResult{false, Text + "not proven: the code is the same on " +
                                  utostr(Same) + " of " +
                                  countOf(Compared, "command")};
  if (!Lists->empty())
    return ProofResult{false, Text + "not proven: the code is the same, but "
                                     "the two lists of passes differ"};
  return ProofResult{true, Text + "proven on " + countOf(Same, "command")};
}
