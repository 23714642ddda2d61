#include "Porter/Proof.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;
using tool::textOf;

static Error buildPlugin(const ProofSources &Sources, bool IsNew,
                         const CompileFlags &How, const Placement &Where,
                         const tool::Llc &Compiler, const ScratchFile &Plugin) {
  ScratchFile Text("cpp");
  Text.write(writeHarness(Sources, IsNew, Where));
  std::vector<std::string> Command = {
      How.Driver, "-working-directory=" + How.Folder, "-iquote",
      sys::path::parent_path(Sources.Old.Path).str()};
  append_range(Command, How.Flags);
  // If LLVM has this pass too, it may export functions, an ID and a vtable of
  // the same names.
  ScratchFile Symbols("map");
  Symbols.write("{ local: _ZN4llvm*2IDE; _ZTV*; };");
  append_values(Command, "-Xlinker", "--version-script=" + Symbols.getPath());
  append_values(Command, "-w", "-O0", "-g0", "-DNDEBUG", "-frtti", "-fno-lto",
                "-shared", "-fPIC", "-fvisibility-inlines-hidden",
                "-Wl,-Bsymbolic-functions", Text.getPath(), "-xnone",
                Compiler.Passport, "-o", Plugin.getPath());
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
  int Status;
  std::string Why;

  /// Call it once the report shows nothing wrong.
  Error checkClean() const {
    return Status ? createStringError(Why) : Error::success();
  }
};
} // namespace

static Expected<Judgement> runJudge(std::vector<std::string> Command,
                                    const ProofRequest &Request,
                                    const tool::Llc &Compiler) {
  Command.insert(Command.begin(), Compiler.Self);
  for (const std::string &Plugin : Compiler.Plugins)
    Command.push_back("--plugin=" + Plugin);
  append_values(Command, "--json", "--llvm-bin=" + Compiler.Tools,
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
  if (std::optional<json::Value> Report =
          expectedToOptional(parseJSON(Said->Out)))
    if (json::Object *Fields = Report->getAsObject())
      return Judgement{std::move(*Fields), Said->Status, Why};
  return createStringError(Why);
}

static auto objectsOf(const json::Object &Report, StringRef Key) {
  return map_range(*Report.getArray(Key),
                   [](const json::Value &V) -> const json::Object & {
                     return *V.getAsObject();
                   });
}

/// Describes the cases that went wrong, and counts them.
static Expected<unsigned> readCases(const json::Object &Report,
                                    std::string &Details) {
  unsigned Failed = 0;
  for (const json::Object &Case : objectsOf(Report, "cases")) {
    StringRef Result = textOf(Case, "result");
    std::string Line =
        (textOf(Case, "input") + ": " + textOf(Case, "message")).str();
    // Nothing can be learned of a port where the old pass breaks down.
    if (Result == "trouble" ||
        textOf(Case, "message").starts_with("with the reference: "))
      return createStringError(Line);
    if (!is_contained({"different", "crash", "hang"}, Result))
      continue;
    ++Failed;
    Details += Line + "\n" + textOf(Case, "diff").str();
  }
  return Failed;
}

static void readActivity(const json::Object &Report, ProofResult &Result) {
  int64_t Ran = 0, Changed = 0;
  for (const json::Object &Pass : objectsOf(Report, "passes")) {
    int64_t Own = Pass.getInteger("changed").value_or(0);
    Ran = std::max(Ran, Pass.getInteger("ran").value_or(0));
    Changed = std::max(Changed, Own);
    if (!Own && Pass.getBoolean("changed_globals") != true) {
      Result.Verdict = "not proven: " + quote(textOf(Pass, "pass")) +
                       " ran in " +
                       countOf(Pass.getInteger("ran").value_or(0), "function") +
                       " and changed none; give it an input that it acts on";
      return;
    }
  }
  Result.IsProven = Ran != 0;
  Result.Verdict = Ran ? "proven on " + countOf(Ran, "function") +
                             ", of which " + std::to_string(Changed) +
                             " changed"
                       : "not proven: the pass did not run";
}

Expected<ProofResult> porter::prove(const ProofSources &Sources,
                                    const CompileFlags &How,
                                    const ProofRequest &Request,
                                    const tool::Llc &Compiler) {
  for (const PortedPass &P : Sources.Passes)
    if (P.NeedsArguments && Request.Where.Arguments.empty())
      return createStringError(P.OldClass +
                               " has no default constructor; give "
                               "its arguments with --constructor-args");
  const ScratchFile Old("so"), New("so");
  if (Error E = runInParallel("building", 2, Request.Jobs, [&](size_t IsNew) {
        return buildPlugin(Sources, IsNew, How, Request.Where, Compiler,
                           IsNew ? New : Old);
      }))
    return E;

  ProofResult Result;
  std::string Plugin = "--plugin=" + New.getPath();
  Expected<Judgement> Compared = runJudge(
      {"diff", Plugin, "--reference=" + Old.getPath()}, Request, Compiler);
  Expected<unsigned> Failed = Compared
                                  ? readCases(Compared->Report, Result.Details)
                                  : Compared.takeError();
  if (!Failed)
    return Failed.takeError();
  if (*Failed) {
    Result.Verdict = "not proven: the port and the old pass do not agree on " +
                     countOf(*Failed, "input");
    return Result;
  }
  readActivity(Compared->Report, Result);
  if (!Result.IsProven)
    return Result;
  if (Error E = Compared->checkClean())
    return E;

  Expected<Judgement> Checked = runJudge({"check", Plugin}, Request, Compiler);
  Failed = Checked ? readCases(Checked->Report, Result.Details)
                   : Checked.takeError();
  if (!Failed)
    return Failed.takeError();
  for (const json::Object &Mistake : objectsOf(Checked->Report, "mistakes")) {
    ++*Failed;
    Result.Details +=
        (textOf(Mistake, "input") + ": " + textOf(Mistake, "kind") + ": " +
         quote(textOf(Mistake, "pass")) + ": " + textOf(Mistake, "message") +
         "\n  remedy: " + textOf(Mistake, "remedy") + "\n")
            .str();
  }
  if (*Failed) {
    Result.IsProven = false;
    Result.Verdict = "not proven: the code is the same, but check finds " +
                     countOf(*Failed, "mistake") +
                     ", which the old pass may make too";
  } else if (Error E = Checked->checkClean()) {
    return E;
  }
  return Result;
}
