// `passport port` is a program of its own, so that no other subcommand waits
// for clang's library to load.

#include "Porter/BackendPort.h"
#include "Porter/Prove/BackendProof.h"
#include "Porter/Tree/Transaction.h"
#include "Porter/Tree/Tree.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Words.h"
#include "Toolchain/Subcommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;
using tool::Status;

static tool::Subcommand::Action runPort;
static tool::Subcommand Command("port", tool::PortDescription, runPort);
static cl::opt<std::string>
    Path(cl::Positional, cl::Required, cl::sub(Command),
         cl::desc("<file or folder> -- <compiler flags>"));
static cl::opt<std::string>
    Build("p", cl::sub(Command), cl::value_desc("build"),
          cl::desc("Take flags from this folder's compile_commands.json"));
static cl::opt<Style> As("style", cl::sub(Command), cl::init(Style::Upstream),
                         cl::desc("What to write"),
                         cl::values(clEnumValN(Style::Upstream, "upstream",
                                               "LLVM's own pattern (default)"),
                                    clEnumValN(Style::Declared, "declared",
                                               "Passport's one declaration")));
static cl::opt<bool> InPlace("in-place", cl::sub(Command),
                             cl::desc("Change the files, and print no patch"));
static cl::opt<std::string>
    OutputPath("o", cl::sub(Command), cl::value_desc("file"),
               cl::desc("Write the whole port to this one file"));
static cl::list<std::string>
    Only("pass", cl::sub(Command), cl::CommaSeparated, cl::value_desc("name"),
         cl::desc("Port only these passes, by name or class"));
static cl::list<std::string>
    ProofInputs("prove", cl::sub(Command), cl::value_desc("input"),
                cl::ValueOptional,
                cl::desc("Prove the port on this file or folder, or else on "
                         "the target's tests; may be repeated"));
static cl::opt<bool>
    Lit("lit", cl::sub(Command),
        cl::desc("Take the proof's flags from each llc RUN: line"));
static cl::opt<std::string> At("at", cl::sub(Command),
                               cl::value_desc("after|before|replace:pass"),
                               cl::desc("Where the proof runs the pass"));
static cl::opt<std::string> LlcFlags("llc-flags", cl::sub(Command),
                                     cl::value_desc("flags"),
                                     cl::desc("llc's flags, for the proof"));
static cl::opt<std::string>
    Arguments("constructor-args", cl::sub(Command), cl::value_desc("C++"),
              cl::desc("What the proof constructs the pass with"));
static cl::opt<bool> IsBackend(
    "backend", cl::sub(Command),
    cl::desc("Port the whole backend in a folder, with its pipeline"));
static cl::opt<std::string>
    Series("series", cl::sub(Command), cl::value_desc("folder"),
           cl::desc("With --backend: write a patch for each step, for git am"));
static cl::opt<bool> IsSurvey(
    "survey", cl::sub(Command),
    cl::desc(
        "List a folder's passes, in an order in which they can be ported"));
static cl::opt<bool> AsJSON("json", cl::sub(Command),
                            cl::desc("Print the survey as JSON"));
static cl::opt<unsigned>
    Jobs("jobs", cl::sub(Command), cl::value_desc("n"),
         cl::desc("Run this many compilers at once (default: one per core)"));

static void note(const Twine &Text) {
  WithColor::note(errs(), "passport") << Text << '\n';
}

static Error checkOptions() {
  auto Given = [](const cl::Option &O) { return O.getNumOccurrences() != 0; };
  if (IsBackend &&
      (IsSurvey || AsJSON || Given(OutputPath) || Given(Only) || Given(As) ||
       Given(At) || Given(LlcFlags) || Given(Arguments)))
    return createStringError("--backend takes only -p, --in-place, --series, "
                             "--prove and --jobs");
  if (Given(Series) && (!IsBackend || InPlace))
    return createStringError("--series is for --backend, without --in-place");
  if (IsBackend)
    return Given(Series) ? checkSeriesFolder(Series) : Error::success();
  if (InPlace && Given(OutputPath))
    return createStringError("give --in-place or -o, and not both");
  if (Given(OutputPath) && OutputPath.empty())
    return createStringError("-o takes a file's name");
  if (IsSurvey &&
      (InPlace || Given(OutputPath) || Given(ProofInputs) || Given(Only)))
    return createStringError(
        "--survey takes no --in-place, -o, --prove or --pass");
  if (AsJSON && !IsSurvey)
    return createStringError("--json is for --survey");
  if (ProofInputs.empty() &&
      (Given(At) || Given(LlcFlags) || Given(Arguments) || Lit))
    return createStringError(
        "--at, --lit, --llc-flags and --constructor-args are for --prove");
  if (!IsSurvey && sys::fs::is_directory(Path))
    return fileError(
        Path, "it is a folder; name a file, or give --survey or --backend");
  return OutputPath.empty() ? Error::success() : checkWritable(OutputPath);
}

/// A bare --prove stands for the tree's tests.
static Error findInputs(const std::optional<LLVMBuild> &Own,
                        ProofRequest &Request) {
  if (!is_contained(Request.Inputs, ""))
    return Error::success();
  ChangeSet Unused;
  std::optional<Tree> Around = Tree::find(Path, Unused);
  if (!Own || !Around)
    return createStringError(
        "name an input, as in --prove=a.ll; only a file "
        "of LLVM's, with -p and its build folder, has tests");
  if (Request.Inputs.size() > 1 && !Lit)
    return createStringError("--prove takes flags from the tests' RUN: lines; "
                             "give --lit if the other inputs have them too");
  Expected<std::vector<std::string>> Tests =
      Own->findTests(Around->Root, Around->Target);
  if (!Tests)
    return Tests.takeError();
  erase(Request.Inputs, "");
  append_range(Request.Inputs, *Tests);
  Request.IsLit = true;
  return Error::success();
}

/// In a build of LLVM, \p Tools become that build's.
static Expected<ProofRequest> readProofRequest(const CompileFlags &How,
                                               Toolchain &Tools) {
  ProofRequest Request{
      ProofInputs, splitCommandLine(LlcFlags), "", Arguments, Jobs, Lit};
  if (ProofInputs.empty())
    return Request;
  if (Error E = At.empty() ? Error::success()
                           : parsePosition(At).moveInto(Request.Position))
    return E;
  std::optional<LLVMBuild> Own;
  if (Error E = LLVMBuild::open(Build).moveInto(Own))
    return E;
  if (Error E = findInputs(Own, Request))
    return E;
  if (Own)
    Tools.Folder = Own->getTools();
  if (Own && Own->holds(How.Object) && As == Style::Upstream &&
      (At.empty() || StringRef(At).starts_with("replace:")))
    Request.Relinked = Own;
  else if (At.empty() && !StringRef(LlcFlags).contains("-run-pass"))
    return createStringError("--prove needs a place in the pipeline, such as "
                             "--at=after:greedy; passport pipeline lists them");
  return Request;
}

static Error printPatch(ArrayRef<TextFile> Files, StringRef Root) {
  // git apply takes no path that leaves its folder, or follows a link.
  std::string Base = resolvePath(".");
  if (findBase(Base, Files) != Base) {
    Base = findBase(Root, Files);
    note("apply the patch in " + quote(Base));
  }
  Expected<std::string> Patch = makePatch(Files, Base);
  if (!Patch)
    return Patch.takeError();
  outs() << *Patch;
  outs().flush();
  return Error::success();
}

static bool reportRefusals(const FilePort &Port) {
  unsigned Refused = 0, Portable = 0;
  for (const PassOutcome &P : Port.Passes) {
    Portable += !P.Refused && !P.WasPorted;
    if (!P.Refused)
      continue;
    ++Refused;
    errs() << P.Refused->Place << ": ";
    WithColor::error(errs())
        << "cannot port " << P.Class << ": " << P.Refused->message() << '\n';
  }
  if (Refused)
    note(Twine("no file was changed") +
         (Portable ? "; --pass= ports the other passes alone" : ""));
  return Refused;
}

static Expected<Status> keepAsItIs(const FilePort &Port, StringRef Bytes) {
  if (Port.Passes.empty()) {
    tool::printError(fileError(
        Path, "it defines no legacy pass, so there is nothing to port"));
    return tool::Found;
  }
  note(quote(Path) + " is ported already");
  if (Error E =
          OutputPath.empty() ? Error::success() : writeFile(OutputPath, Bytes))
    return E;
  if (ProofInputs.empty())
    return tool::Clean;
  outs() << "not proven: there is no old pass to compare with\n";
  return tool::Found;
}

/// Passes that share a base class are ported together, whichever is named.
static Error keepOneForProof(std::vector<PortedPass> &Passes,
                             ChangeSet &Changes) {
  if (Passes.size() == 1)
    return Error::success();
  erase_if(Passes, [&](const PortedPass &P) {
    StringRef Class = StringRef(P.OldClass).substr(P.OldClass.rfind(':') + 1);
    if (is_contained(Only, P.Argument) || is_contained(Only, Class))
      return false;
    Changes.Notes.push_back(Class.str() + " is ported too, and is not proven");
    return true;
  });
  if (Passes.size() == 1)
    return Error::success();
  return createStringError(
      "the file has several passes; say which replaces LLVM's with --pass");
}

static Expected<Status> port(const FlagSource &Flags, Toolchain Tools) {
  Expected<CompileFlags> How = Flags.find(Path);
  if (!How)
    return How.takeError();
  Expected<ProofRequest> Wanted = readProofRequest(*How, Tools);
  if (!Wanted)
    return Wanted.takeError();
  // What is to be replaced is read first, so that an edit meanwhile is seen.
  if (Error E = checkFile(Path))
    return E;
  std::unique_ptr<Transaction> Writing;
  TextFile Output{OutputPath.empty() ? "" : resolvePath(OutputPath), "",
                  std::nullopt};
  if (InPlace || !OutputPath.empty())
    if (Error E = Transaction::begin(
                      InPlace ? findRoot(Path)
                              : sys::path::parent_path(Output.Path).str())
                      .moveInto(Writing))
      return E;
  if (sys::fs::exists(Output.Path))
    if (Error E = readFile(Output.Path).moveInto(Output.Original))
      return E;
  ChangeSet Changes;
  Expected<FilePort> Port = portFile(Path, *How,
                                     {As, Only, /*IsAlone=*/!OutputPath.empty(),
                                      /*IsSurvey=*/false, !ProofInputs.empty()},
                                     Changes);
  if (!Port)
    return Port.takeError();
  errs() << Port->Errors;
  if (!Port->Errors.empty())
    return fileError(Path,
                     "it does not compile; give its flags with -p or after --");
  if (reportRefusals(*Port))
    return tool::Found;
  Expected<std::vector<TextFile>> Files = Changes.getChangedFiles();
  if (!Files)
    return Files.takeError();
  Output.Text = Changes.open(Path.getValue()).getBytes();
  if (Files->empty())
    return keepAsItIs(*Port, Output.Text);

  ProofResult Proof;
  if (!ProofInputs.empty()) {
    if (Error E = StringRef(At).starts_with("replace:")
                      ? keepOneForProof(Port->ForProof.Passes, Changes)
                      : Error::success())
      return E;
    if (Error E = prove(Port->ForProof, *How, *Wanted, Tools).moveInto(Proof))
      return E;
    if (!Proof.IsProven) {
      note("no file was changed");
      outs() << Proof.Verdict << '\n';
      return tool::Found;
    }
  }

  bool PrintsPatch = !InPlace && OutputPath.empty();
  if (Error E = PrintsPatch ? printPatch(*Files, findRoot(Path))
                            : Writing->commit(InPlace ? ArrayRef(*Files)
                                                      : ArrayRef(Output)))
    return E;
  for (const std::string &Text : Changes.Notes)
    note(Text);
  if (Proof.IsProven)
    (PrintsPatch ? errs() : outs()) << Proof.Verdict << '\n';
  return tool::Clean;
}

static Expected<ProofResult> proveBackend(const BackendPort &Port,
                                          const LLVMBuild &Own,
                                          const FlagSource &Flags,
                                          const Toolchain &Tools) {
  if (!Port.HasBuilder)
    return ProofResult{false, "not proven: the backend has no new pipeline"};
  std::vector<std::string> Tests = ProofInputs;
  replace(Tests, std::string(), Port.Tests);
  if (is_contained(Tests, ""))
    return createStringError("the tree has no folder of tests for the backend; "
                             "name them, as in --prove=FOLDER");
  ArrayRef<TextFile> Changed;
  if (!Port.Steps.empty())
    Changed = Port.Steps.back().Files;
  return BackendProof{Own,         Flags,   Tools, Port.Root,   Port.SourcePath,
                      Port.Prefix, Changed, Tests, Port.Passes, Jobs}
      .run();
}

static Expected<Status> portWhole(const FlagSource &Flags,
                                  const Toolchain &Tools) {
  std::optional<LLVMBuild> Own;
  if (Error E = ProofInputs.empty() ? Error::success()
                                    : LLVMBuild::open(Build).moveInto(Own))
    return E;
  if (!ProofInputs.empty() && !Own)
    return createStringError("--prove needs -p, and a build of the tree's llc");
  std::unique_ptr<Transaction> Writing;
  Expected<std::string> Root = findBackendRoot(Path, Flags);
  if (!Root)
    return Root.takeError();
  if (Error E = InPlace ? Transaction::begin(*Root).moveInto(Writing)
                        : Error::success())
    return E;
  Expected<BackendPort> Port = portBackend(Path, Flags);
  if (!Port)
    return Port.takeError();
  for (const Refusal &Why : Port->Left) {
    errs() << Why.Place << ": ";
    WithColor::error(errs()) << "cannot port " << Why.message() << '\n';
  }

  ProofResult Proof;
  if (Own) {
    if (Error E = proveBackend(*Port, *Own, Flags, Tools).moveInto(Proof))
      return E;
    if (!Proof.IsProven) {
      note("no file was changed");
      outs() << Proof.Verdict << '\n';
      return tool::Found;
    }
  }
  bool PrintsPatch = !InPlace && Series.empty() && !Port->Steps.empty();
  if (Port->Steps.empty())
    note(Port->Left.empty() ? quote(Path) + " is ported already"
                            : "no file was changed");
  else if (Error E = InPlace ? Writing->commit(Port->Steps.back().Files)
                     : PrintsPatch
                         ? printPatch(Port->Steps.back().Files, Port->Root)
                         : writeSeries(Port->Steps, Port->Root, Series))
    return E;
  for (const std::string &Text : Port->Notes)
    note(Text);
  if (!Port->Left.empty() && Port->HasBuilder)
    note("the new pipeline stops with an error where it lacks a pass");
  if (Proof.IsProven)
    (PrintsPatch ? errs() : outs()) << Proof.Verdict << '\n';
  return Port->Left.empty() ? tool::Clean : tool::Found;
}

static Expected<Status> runPort(const CompileJob &Given) {
  if (Error E = checkOptions())
    return E;
  Toolchain Tools = Given.Tools;
  StringRef Programs = sys::path::parent_path(Given.Tools.Self);
  Tools.Self = (Programs + "/passport").str();
  FlagSource Flags{PASSPORT_CLANG, Given.Options};
  append_values(Flags.Extra, "-idirafter",
                sys::path::parent_path(Programs).str() + "/include");
  for (StringRef Folder : split(PASSPORT_LLVM_INCLUDES, ':'))
    append_values(Flags.Extra, "-idirafter", Folder.str());
  if (Error E = Build.empty() ? Error::success() : Flags.load(Build))
    return E;
  if (IsBackend)
    return portWhole(Flags, Tools);
  if (!IsSurvey)
    return port(Flags, Tools);
  Expected<bool> ReadAll = printSurvey(Path, Flags, As, Jobs, AsJSON);
  if (!ReadAll)
    return ReadAll.takeError();
  return *ReadAll ? tool::Clean : tool::Trouble;
}

int main(int Argc, char **Argv) { return tool::runCommand(Argc, Argv); }
