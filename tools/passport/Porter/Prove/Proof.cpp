#include "Porter/Prove/Proof.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

static Error buildPlugin(const ProofSources &Sources, bool IsNew,
                         const CompileFlags &How, const ProofRequest &Request,
                         const Toolchain &Tools, const ScratchFile &Plugin) {
  ScratchFile Text("cpp");
  Text.write(writeHarness(Sources, IsNew, Request));
  std::vector<std::string> Command = {
      How.Driver, "-working-directory=" + How.Folder, "-iquote",
      sys::path::parent_path(Sources.Path).str()};
  append_range(Command, How.Flags);
  // If LLVM has this pass too, it may export functions, an ID and a vtable of
  // the same names.
  ScratchFile Symbols("map");
  Symbols.write("{ local: _ZN4llvm*2IDE; _ZTV*; };");
  append_values(Command, "-Xlinker", "--version-script=" + Symbols.getPath());
  append_values(Command, "-w", "-O0", "-g0", "-DNDEBUG", "-frtti", "-fno-lto",
                "-shared", "-fPIC", "-fvisibility-inlines-hidden",
                "-Wl,-Bsymbolic-functions", Text.getPath(), "-xnone",
                Tools.Passport, "-o", Plugin.getPath());
  Expected<Output> Built = execute(Command);
  if (!Built || !Built->Status)
    return Built.takeError();
  return createStringError(Twine("cannot build the ") +
                           (IsNew ? "ported" : "old") +
                           " pass as a plugin of LLVM " LLVM_VERSION_STRING
                           ", whose headers a proof needs: " +
                           Built->getHeadline());
}

namespace {
struct Judgement {
  json::Object Report;
  /// Any but 0 is trouble, if the report shows nothing wrong.
  int Status;
  std::string Why;
  /// A description of each case that went wrong.
  std::vector<std::string> Findings;
};
} // namespace

static auto objectsOf(const json::Object &Report, StringRef Key) {
  return map_range(*Report.getArray(Key),
                   [](const json::Value &V) -> const json::Object & {
                     return *V.getAsObject();
                   });
}

static Expected<Judgement> runJudge(std::vector<std::string> Command,
                                    const ProofRequest &Request,
                                    const Toolchain &Tools) {
  Command.insert(Command.begin(), Tools.Self);
  for (const std::string &Plugin : Tools.Plugins)
    Command.push_back("--plugin=" + Plugin);
  append_values(Command, "--json", "--llvm-bin=" + Tools.Folder,
                "--jobs=" + std::to_string(Request.Jobs));
  for (const std::string &Input : Request.Inputs)
    Command.push_back(StringRef(Input).starts_with("-") ? "./" + Input : Input);
  Command.emplace_back("--");
  append_range(Command, Request.LlcFlags);

  Expected<Output> Said = execute(Command);
  if (!Said)
    return Said.takeError();
  std::string Why =
      StringRef(Said->getHeadline()).split("error: ").second.str();
  std::optional<json::Value> Report = expectedToOptional(parseJSON(Said->Out));
  if (!Report || !Report->getAsObject())
    return createStringError(Why);

  Judgement Made{std::move(*Report->getAsObject()), Said->Status, Why, {}};
  for (const json::Object &Case : objectsOf(Made.Report, "cases")) {
    StringRef Result = textOf(Case, "result");
    std::string Line =
        (textOf(Case, "input") + ": " + textOf(Case, "message")).str();
    // Nothing can be learned of a port where the old pass breaks down.
    if (Result == "trouble" ||
        textOf(Case, "message").starts_with("with the reference: "))
      return createStringError(Line);
    if (is_contained({"different", "crash", "hang"}, Result))
      Made.Findings.push_back(Line + "\n" + textOf(Case, "diff").str());
  }
  return Made;
}

static ProofResult readActivity(const json::Object &Report) {
  int64_t Ran = 0, Changed = 0;
  for (const json::Object &Pass : objectsOf(Report, "passes")) {
    int64_t Own = Pass.getInteger("changed").value_or(0);
    Ran = std::max(Ran, Pass.getInteger("ran").value_or(0));
    Changed = std::max(Changed, Own);
    if (!Own && Pass.getBoolean("changed_globals") != true)
      return {false,
              "not proven: " + quote(textOf(Pass, "pass")) + " ran in " +
                  countOf(Pass.getInteger("ran").value_or(0), "function") +
                  " and changed none; give it an input that it acts on"};
  }
  if (!Ran)
    return {false, "not proven: the pass did not run"};
  return {true, "proven on " + countOf(Ran, "function") + ", of which " +
                    std::to_string(Changed) + " changed"};
}

Expected<ProofResult> porter::prove(const ProofSources &Sources,
                                    const CompileFlags &How,
                                    const ProofRequest &Request,
                                    const Toolchain &Tools) {
  for (const PortedPass &P : Sources.Passes)
    if (P.NeedsArguments && Request.Arguments.empty())
      return createStringError(P.OldClass +
                               " has no default constructor; give "
                               "its arguments with --constructor-args");
  const ScratchFile Old("so"), New("so");
  if (Error E = runInParallel("building", 2, Request.Jobs, [&](size_t IsNew) {
        return buildPlugin(Sources, IsNew, How, Request, Tools,
                           IsNew ? New : Old);
      }))
    return E;

  std::string Plugin = "--plugin=" + New.getPath();
  Expected<Judgement> Compared = runJudge(
      {"diff", Plugin, "--reference=" + Old.getPath()}, Request, Tools);
  if (!Compared)
    return Compared.takeError();
  if (size_t Count = Compared->Findings.size())
    return ProofResult{
        false, join(Compared->Findings, "") +
                   "not proven: the port and the old pass do not agree on " +
                   countOf(Count, "input")};
  ProofResult Result = readActivity(Compared->Report);
  if (!Result.IsProven)
    return Result;
  if (Compared->Status)
    return createStringError(Compared->Why);

  Expected<Judgement> Checked = runJudge({"check", Plugin}, Request, Tools);
  if (!Checked)
    return Checked.takeError();
  for (const json::Object &Mistake : objectsOf(Checked->Report, "mistakes"))
    Checked->Findings.push_back(
        (textOf(Mistake, "input") + ": " + textOf(Mistake, "kind") + ": " +
         quote(textOf(Mistake, "pass")) + ": " + textOf(Mistake, "message") +
         "\n  remedy: " + textOf(Mistake, "remedy") + "\n")
            .str());
  if (size_t Count = Checked->Findings.size())
    return ProofResult{
        false, join(Checked->Findings, "") +
                   "not proven: the code is the same, but check finds " +
                   countOf(Count, "mistake") +
                   ", which the old pass may make too"};
  if (Checked->Status)
    return createStringError(Checked->Why);
  return Result;
}
