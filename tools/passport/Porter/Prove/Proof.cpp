#include "Porter/Prove/Proof.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Support/Words.h"
#include "llvm/ADT/StringExtras.h"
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
  append_range(Command, splitCommandLine(PASSPORT_LLVM_FLAGS));
  append_values(Command, "-w", "-O0", "-g0", "-fno-lto", "-shared", "-fPIC",
                "-fvisibility-inlines-hidden", "-Wl,-Bsymbolic-functions",
                Text.getPath(), "-xnone", Tools.Passport, "-o",
                Plugin.getPath());
  Expected<Output> Built = execute(Command);
  if (!Built || !Built->Status)
    return Built.takeError();
  return createStringError(Twine("cannot build the ") +
                           (IsNew ? "ported" : "old") +
                           " pass as a plugin of LLVM " PASSPORT_LLVM_VERSION
                           ", whose headers a proof needs: " +
                           Built->getHeadline());
}

/// Makes an llc in \p Folder as its build does, but with one source replaced.
static Error buildLlc(const ProofSources &Sources, bool IsNew,
                      const CompileFlags &How, const ProofRequest &Request,
                      const LLVMBuild &Build, const Toolchain &Tools,
                      const std::string &Folder) {
  ScratchFile Text("cpp"), Object("o");
  Text.write(IsNew ? writeLinkedHarness(Sources, Request) : Sources.Old);
  std::vector<std::string> Command = enter(How.Folder);
  append_range(Command, How.AsBuilt);
  append_values(Command, "-iquote", sys::path::parent_path(Sources.Path).str(),
                "-w", "-g0", "-c", Text.getPath(), "-o", Object.getPath());
  Expected<Output> Built = execute(Command);
  if (!Built)
    return Built.takeError();
  if (Built->Status)
    return createStringError(Twine("the build's compiler refuses the ") +
                             (IsNew ? "ported" : "old") +
                             " pass: " + Built->getHeadline());
  if (Error E = fileError(Folder, sys::fs::create_directory(Folder)))
    return E;
  std::vector<std::string> First = {Object.getPath()};
  if (IsNew)
    append_values(First, Tools.Passport, "-Xlinker", "-rpath", "-Xlinker",
                  sys::path::parent_path(Tools.Passport).str());
  return Build.link(First, Folder + "/llc");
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

static std::string placeOf(const json::Object &Case) {
  std::optional<int64_t> Line = Case.getInteger("line");
  return textOf(Case, "input").str() + (Line ? ":" + itostr(*Line) : "");
}

static Expected<Judgement> runJudge(std::vector<std::string> Command,
                                    const ProofRequest &Request,
                                    const Toolchain &Tools) {
  Command.insert(Command.begin(), Tools.Self);
  for (const std::string &Plugin : Tools.Plugins)
    Command.push_back("--plugin=" + Plugin);
  append_values(Command, "--json", "--llvm-bin=" + Tools.Folder,
                "--jobs=" + std::to_string(Request.Jobs));
  if (Request.IsLit)
    Command.emplace_back("--lit");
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
    std::string Line = placeOf(Case) + ": " + textOf(Case, "message").str();
    // Nothing can be learned of a port where the old pass breaks down.
    if (Result == "trouble" ||
        (Result != "skipped" &&
         textOf(Case, "message").starts_with("with the reference: ")))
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
    if (P.Is != Role::Plain || P.On >= Unit::Module || P.IsShared)
      return createStringError("only a plain pass of functions is proven "
                               "alone, and " +
                               P.OldClass +
                               " with its backend; give --backend");
  for (const PortedPass &P : Sources.Passes)
    if (P.NeedsArguments && Request.Arguments.empty())
      return createStringError(P.OldClass +
                               " has no default constructor; give "
                               "its arguments with --constructor-args");
  const ScratchFile Old("so"), New("so");
  std::unique_ptr<WorkFolder> Work;
  if (Error E = WorkFolder::open(/*Keep=*/"").moveInto(Work))
    return E;
  // A Passport that is for another LLVM says so before anything is built.
  if (Error E = CompileJob{Tools, {"--version"}}.run().takeError())
    return E;
  if (Error E = runInParallel("building", 2, Request.Jobs, [&](size_t IsNew) {
        return Request.Relinked
                   ? buildLlc(Sources, IsNew, How, Request, *Request.Relinked,
                              Tools, Work->getPath(IsNew ? "new" : "old"))
                   : buildPlugin(Sources, IsNew, How, Request, Tools,
                                 IsNew ? New : Old);
      }))
    return E;

  // What names the port to a judge, and what names the old pass.
  std::string Port = "--plugin=" + New.getPath();
  std::vector<std::string> Diff = {"diff", "--reference=" + Old.getPath()};
  Toolchain Judging = Tools;
  if (Request.Relinked) {
    Port = "--pass=" +
           join(map_range(Sources.Passes, std::mem_fn(&PortedPass::Argument)),
                ",");
    Diff = {"diff", "--reference=stock",
            "--reference-bin=" + Work->getPath("old")};
    Judging.Folder = Work->getPath("new");
  }
  Diff.push_back(Port);
  Expected<Judgement> Compared = runJudge(Diff, Request, Judging);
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

  Expected<Judgement> Checked = runJudge({"check", Port}, Request, Judging);
  if (!Checked)
    return Checked.takeError();
  for (const json::Object &Mistake : objectsOf(Checked->Report, "mistakes"))
    Checked->Findings.push_back(
        (placeOf(Mistake) + ": " + textOf(Mistake, "kind") + ": " +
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
