#include "Corpus/CorpusWriter.h"
#include "Corpus/Modules.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Toolchain/Subcommand.h"
#include "absl/container/btree_map.h"
#include "absl/strings/str_format.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runCorpus;
static Subcommand
    Command("corpus",
            "Make or check a training corpus in MLGO's layout, as in: "
            "passport corpus -o corpus --project zlib -p zlib/build",
            runCorpus, Subcommand::IgnoresVariable);
static cl::list<std::string>
    Paths(cl::Positional, cl::sub(Command),
          cl::desc("<.bc or .ll files, folders or corpora> -- <clang flags>"));
static cl::opt<std::string>
    Folder("o", cl::sub(Command), cl::value_desc("folder"),
           cl::desc("Make this corpus, or add to it; without -o, the input is "
                    "a corpus to check"));
static cl::opt<std::string>
    Build("p", cl::sub(Command), cl::value_desc("build"),
          cl::desc("Compile the entries of this compile_commands.json, or of "
                   "the one in this folder"));
static cl::opt<std::string>
    Project("project", cl::sub(Command), cl::value_desc("name"),
            cl::desc("Put the new modules in this project"));
static cl::opt<unsigned>
    Jobs("jobs", cl::sub(Command), cl::value_desc("n"),
         cl::desc("Work on this many modules at once (default: one per core)"));
static cl::opt<bool> ListsCommands(
    "commands", cl::sub(Command),
    cl::desc("Print, as JSON, the command that compiles each module; flags "
             "after -- go to LLVM"));

constexpr size_t MaxRows = 20;

static void printTally(StringRef Noun, ArrayRef<std::string> Values) {
  absl::btree_map<std::string, size_t> Counts;
  for (const std::string &Value : Values)
    ++Counts[Value.empty() ? "(none)" : Value];
  outs() << countOf(Counts.size(), Noun) << '\n';
  size_t Row = 0;
  for (const auto &[Name, Count] : Counts)
    if (++Row <= MaxRows)
      outs() << absl::StrFormat("%8d  %s\n", Count, Name);
  if (Row > MaxRows)
    outs() << "          and " << Row - MaxRows << " more\n";
}

static Expected<Status> check(StringRef Path) {
  Expected<Corpus> Read = Corpus::open(Path);
  if (!Read)
    return Read.takeError();
  ArrayRef<CorpusModule> Modules = Read->Modules;
  std::vector<std::string> Projects(Modules.size()), Targets(Modules.size());
  if (Error E = runInParallel("checking", Modules.size(), Jobs, [&](size_t I) {
        Projects[I] = Modules[I].Project;
        return verifyBitcode(Modules[I]).moveInto(Targets[I]);
      }))
    return E;
  outs() << countOf(Modules.size(), "module")
         << (Modules.front().ThinLTOIndex.empty() ? "\n" : ", with ThinLTO\n");
  printTally("project", Projects);
  printTally("target", Targets);
  return Clean;
}

static Expected<Status> add(const Clang &Compiler,
                            ArrayRef<std::string> Flags) {
  Notes Departures;
  Expected<std::vector<ModuleSource>> Sources =
      Build.empty()
          ? findBitcode(Paths, Folder, Compiler, Flags)
          : readCompileCommands(Build, Compiler, Flags, std::ref(Departures));
  if (!Sources)
    return Sources.takeError();
  if (!Project.empty())
    for (ModuleSource &Source : *Sources) {
      Source.Name.insert(0, Project + "/");
      Source.IsInNamedProject = true;
    }

  Expected<CorpusCounts> Counts = addToCorpus(Folder, *Sources, Jobs);
  if (!Counts)
    return Counts.takeError();
  Departures.print();
  outs() << "wrote " << countOf(Counts->Written, "module") << "; "
         << quote(Folder) << " has " << Counts->Total << '\n';
  return Clean;
}

static Expected<Status> printCommands(const CompileJob &Llc) {
  if (Paths.empty() || !Folder.empty() || !Build.empty() || !Project.empty())
    return createStringError("--commands takes corpora, modules or folders of "
                             "them, and no -o, -p or --project");
  Expected<std::vector<ModuleJob>> Modules = findModules(Paths, Llc);
  if (!Modules)
    return Modules.takeError();
  json::Array All;
  for (const ModuleJob &M : *Modules) {
    CompileJob Job = M.Job.writing("null");
    // The caller adds flags at the end.
    if (!Job.IsClang)
      Job.Options.push_back(std::exchange(Job.Input, ""));
    std::vector<std::string> Words = Job.getCommand();
    if (!all_of(Words, [](StringRef Word) { return json::isUTF8(Word); }))
      return fileError(M.Name, "its command is not UTF-8");
    All.push_back(
        json::Object{{"name", toJSONText(M.Name)}, {"command", Words}});
  }
  outs() << json::Value(json::Object{{"format", "passport-commands"},
                                     {"version", 1},
                                     {"modules", std::move(All)}})
         << '\n';
  return Clean;
}

static Expected<Status> runCorpus(const CompileJob &Llc) {
  if (ListsCommands)
    return printCommands(Llc);
  if (Folder.empty()) {
    if (Paths.size() != 1 || !Build.empty() || !Project.empty() ||
        !Llc.Options.empty())
      return createStringError("name a corpus to write with -o, or one corpus "
                               "alone to check it");
    return check(Paths.front());
  }
  if (Build.empty() == Paths.empty())
    return createStringError("name either a build with -p, or bitcode files, "
                             "folders or corpora");
  if (Project.getNumOccurrences() &&
      (is_contained({"", ".", ".."}, StringRef(Project)) ||
       StringRef(Project).contains('/')))
    return createStringError("--project takes the name of one folder, not " +
                             quote(Project));
  return add(Clang{Llc.Tools}, Llc.Options);
}
