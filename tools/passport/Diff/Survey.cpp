#include "Diff/Survey.h"
#include "Diff/RunLines.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Toolchain/CompileJob.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"
#include <mutex>

using namespace llvm;
using namespace passport;
using namespace passport::tool;

CaseOptions::CaseOptions(cl::SubCommand &Command, bool Watches)
    : Paths(cl::Positional, Watches ? cl::OneOrMore : cl::ZeroOrMore,
            cl::sub(Command), cl::desc("<files or folders> -- <llc flags>")),
      Passes(
          "pass", cl::sub(Command), cl::CommaSeparated, cl::value_desc("name"),
          cl::desc(
              "The passes to watch, or all (default: those of the plugins)")),
      Lit("lit", cl::sub(Command),
          cl::desc("Take flags from each llc RUN: line of the inputs")),
      AsJSON("json", cl::sub(Command), cl::desc("Print JSON")),
      Jobs("jobs", cl::sub(Command), cl::value_desc("n"),
           cl::desc("Run this many compilers at once (default: one per core)")),
      Timeout("timeout", cl::sub(Command), cl::value_desc("seconds"),
              cl::desc("Call a longer compilation a hang; 0 never does "
                       "(default: 60, and 1 for each 10 KB of input)")) {
  if (!Watches)
    Passes.removeArgument();
}

Expected<std::vector<Case>> CaseOptions::findCases(bool WithSources) const {
  Expected<std::vector<std::string>> Inputs = findInputs(Paths, WithSources);
  if (!Inputs)
    return Inputs.takeError();
  std::vector<Case> Cases;
  for (const std::string &Input : *Inputs) {
    std::vector<Case> Own = {{Input}};
    if (Lit) {
      Expected<std::string> Text = readText(Input);
      if (!Text)
        return Text.takeError();
      Own = readRunLines(Input, *Text);
    }
    uint64_t Size = 0;
    (void)sys::fs::file_size(Input, Size);
    for (Case &C : Own) {
      C.Seconds = Timeout.getNumOccurrences() ? Timeout : 60 + (Size / 10000);
      Cases.push_back(std::move(C));
    }
  }
  return Cases;
}

std::string CaseOptions::getWatched(const CompileJob &Llc,
                                    StringRef Otherwise) const {
  if (!Passes.empty())
    return join(Passes, ",");
  bool HasPlugin = !Llc.Tools.Plugins.empty() || Llc.hasOption("load") ||
                   Llc.hasOption("load-pass-plugin");
  return HasPlugin ? "added" : Otherwise.str();
}

void Verdict::fail(Error E, bool MaySkip) {
  Is = MaySkip ? Skipped : Trouble;
  Message = toStringWithoutConsuming(E);
  consumeError(handleErrors(std::move(E), [&](const CompileError &Own) {
    if (Own.Is != CompileError::Refusal)
      Is = Own.Is == CompileError::Hang ? Hang : Crash;
  }));
}

void Survey::show(const Case &C, Verdict &V) {
  ++Counts[V.Is];
  Watched.add(V.Watched);
  if (Opts.AsJSON) {
    V.Fields["input"] = toJSONText(C.Input);
    V.Fields["line"] = C.Line ? json::Value(C.Line) : nullptr;
    V.Fields["flags"] = json::Array(map_range(C.Flags, toJSONText));
    V.Fields["result"] = Words[V.Is];
    V.Fields["message"] = toJSONText(V.Message);
    Records.push_back(std::move(V.Fields));
    return;
  }
  if (V.Message.empty() && V.Details.empty())
    return;

  // The line of progress gives way.
  if (errs().is_displayed())
    errs() << "\r\033[K";
  if (V.Is == Verdict::Trouble)
    WithColor::error(errs(), "passport")
        << quote(C.getLabel()) << ": " << V.Message << '\n';
  else if (!V.Message.empty())
    outs() << C.getLabel() << ": "
           << (V.Is == Verdict::Failed ? "" : Words[V.Is] + ": ") << V.Message
           << '\n';
  outs() << V.Details;
  outs().flush();
}

void Survey::run(StringRef Label, ArrayRef<Case> Cases,
                 function_ref<Verdict(size_t)> Judge,
                 function_ref<void(size_t, Verdict &)> Settle) {
  std::vector<std::optional<Verdict>> Verdicts(Cases.size());
  size_t Shown = 0;
  std::mutex Lock;
  cantFail(runInParallel(Label, Cases.size(), Opts.Jobs, [&](size_t I) {
    Verdict V;
    if (Cases[I].SkipReason.empty()) {
      V = Judge(I);
    } else {
      V.Is = Verdict::Skipped;
      V.Message = Cases[I].SkipReason;
    }
    std::scoped_lock Guard(Lock);
    Verdicts[I] = std::move(V);
    for (; Shown != Cases.size() && Verdicts[Shown]; ++Shown) {
      Verdict Next = std::move(Verdicts[Shown]).value_or(Verdict());
      if (Settle)
        Settle(Shown, Next);
      show(Cases[Shown], Next);
    }
    return Error::success();
  }));
  // A name that no pipeline had is reported as well.
  for (const std::string &Name : Opts.Passes)
    if (Name != "all")
      Watched.Passes.try_emplace(Name);
}

void Survey::finish(StringRef Format, const Twine &Summary,
                    json::Object Fields) {
  if (Opts.AsJSON) {
    json::Object Totals;
    for (auto [Word, Count] : zip(Words, Counts))
      Totals[Word] = Count;
    Fields["format"] = Format;
    Fields["version"] = 1;
    Fields["cases"] = std::move(Records);
    Fields["passes"] = Watched.toJSON();
    Fields["totals"] = std::move(Totals);
    outs() << formatv("{0:1}\n", json::Value(std::move(Fields)));
    return;
  }
  Watched.print(outs());
  outs() << Summary << describeRest() << '\n';
}

std::string Survey::describeRest() const {
  std::string Text;
  for (auto [Kind, Word] : {std::pair(Verdict::Crash, "crashed"),
                            {Verdict::Hang, "hung"},
                            {Verdict::Skipped, "skipped"}})
    if (Counts[Kind])
      Text += ", " + utostr(Counts[Kind]) + ' ' + Word;
  return Text;
}
