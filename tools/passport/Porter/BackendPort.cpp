#include "Porter/BackendPort.h"
#include "Compat/CommonPasses.h"
#include "Porter/Tree/Backend.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

namespace {
struct BackendPorter {
  Error run();
  Error compileWith(StringRef Path, function_ref<void(const Source &)> Use,
                    std::string &Errors);
  Error
  readPipeline(function_ref<void(const Source &, const PassConfig &)> Use);
  Expected<CompileFlags> findFlags(StringRef Path) const;
  void bringPatches();
  Error portPlaceholders();
  Error portAllocator();
  Error portKeys(ArrayRef<std::string> Keys, StringRef Folder);
  Error portPasses(StringRef Path, PortRequest Request);
  Error portOutliner();
  Error portAnywhere(ArrayRef<std::string> Keys);
  void mendTwins();
  Error addBuilder();
  Error mendOwnBuilder();
  Expected<bool> keepIfCompiles(StringRef Path, ChangeSet &Before);
  void endStep(StringRef Area, const Twine &Subject, StringRef Body = "");
  void leave(const Twine &What, Refusal Why);
  void leaveGaps(const Builder &Written);

  const FlagSource &Flags;
  ChangeSet &Changes;
  Tree Around;
  Backend Own{Around, Changes};
  BackendPort Made{};
  TwinMap Twins = getKnownTwins();
  /// The keys of the passes that were refused.
  std::set<std::string> Explained{};
  /// The analyses and base classes that other passes have waited for.
  std::set<std::string> Awaited{};
  /// By their effects.
  std::map<std::string, Mend> Mends{};
};
} // namespace

static bool isSame(const TextFile &A, const TextFile &B) {
  return A.Path == B.Path && A.Text == B.Text;
}

/// With no \p Area, \p Subject is a whole message.
void BackendPorter::endStep(StringRef Area, const Twine &Subject,
                            StringRef Body) {
  std::vector<TextFile> Files;
  Changes.check(Changes.getChangedFiles().moveInto(Files));
  if (Files.empty() || (!Made.Steps.empty() &&
                        llvm::equal(Files, Made.Steps.back().Files, isSame)))
    return;
  std::string Message =
      Area.empty() ? Subject.str()
                   : ("[" + Area + "][NewPM] " + Subject + "\n\n" + Body).str();
  errs() << "passport: " << StringRef(Message).split('\n').first << '\n';
  Made.Steps.push_back({std::move(Message), std::move(Files)});
}

void BackendPorter::leave(const Twine &What, Refusal Why) {
  Why.Reason = (What + ": " + Why.Reason).str();
  Made.Left.push_back(std::move(Why));
}

void BackendPorter::leaveGaps(const Builder &Written) {
  for (const auto &[Why, Key] : Written.Gaps)
    if (Key.empty() || Explained.insert(Key).second)
      leave("a part of the pipeline", Why);
}

/// The tree's own headers come first, as the port changes some.
Expected<CompileFlags> BackendPorter::findFlags(StringRef Path) const {
  Expected<CompileFlags> How = Flags.find(Path);
  if (How)
    How->Flags.insert(How->Flags.begin(), {"-I" + Around.TargetFolder,
                                           "-I" + Around.Root + "/include"});
  return How;
}

static Error reportUnread(StringRef Path, StringRef Errors) {
  errs() << Errors;
  return fileError(Path, "it does not compile; give its flags with -p or after "
                         "--, and have TableGen make its .inc files first");
}

Error BackendPorter::compileWith(StringRef Path,
                                 function_ref<void(const Source &)> Use,
                                 std::string &Errors) {
  Expected<CompileFlags> How = findFlags(Path);
  if (!How)
    return How.takeError();
  Overlay Files = Around.show({}, *How);
  Errors = compile(Path, Files, *How, Use);
  return Changes.getError();
}

/// Does not call \p Use if the pipeline is left to a person.
Error BackendPorter::readPipeline(
    function_ref<void(const Source &, const PassConfig &)> Use) {
  auto Read = [&](const Source &S) {
    if (Expected<PassConfig> Config = readPassConfig(S))
      Use(S, *Config);
    else
      handleAllErrors(Config.takeError(),
                      [&](const Refusal &R) { leave("the pipeline", R); });
  };
  std::string Errors;
  if (Error E = compileWith(Own.SourcePath, Read, Errors))
    return E;
  return Errors.empty() ? Error::success()
                        : reportUnread(Own.SourcePath, Errors);
}

void BackendPorter::bringPatches() {
  for (const CommonPatch &Patch : CommonPatch::getAll())
    if (Patch.apply(Around.Root, Changes))
      endStep("", Patch.getMessage());
    else
      leave("the common code",
            {"patch", Around.Root,
             "llvm-patches/" + Patch.Name.str() + " does not fit this tree",
             "make that change by hand, unless the tree has its like"});
}

Error BackendPorter::portPasses(StringRef Path, PortRequest Request) {
  Request.Backend = &Around;
  Expected<CompileFlags> How = findFlags(Path);
  if (!How)
    return How.takeError();
  Expected<FilePort> Port = portFile(Path, *How, Request, Changes);
  if (!Port)
    return Port.takeError();
  if (!Port->Errors.empty())
    return reportUnread(Path, Port->Errors);
  std::vector<std::string> Needed;
  for (const PassOutcome &P : Port->Passes)
    for (const std::string &Name :
         P.Refused ? ArrayRef(P.Refused->WaitsFor) : ArrayRef<std::string>())
      if (Awaited.insert(Name).second)
        Needed.push_back(Name);
  if (!Needed.empty()) {
    if (Error E = portAnywhere(Needed))
      return E;
    return portPasses(Path, Request);
  }
  // One pass that is refused must not hold back the others of its file.
  if (Port->hasFailed() && Request.Keys.size() > 1) {
    for (const std::string &Key : Request.Keys) {
      PortRequest Alone = Request;
      Alone.Keys = {Key};
      if (Error E =
              Twins.count(Key) ? Error::success() : portPasses(Path, Alone))
        return E;
    }
    return Error::success();
  }
  if (Port->hasFailed()) {
    for (const PassOutcome &P : Port->Passes)
      if (P.Refused)
        leave(P.Class, *P.Refused);
    Explained.insert(Request.Keys.begin(), Request.Keys.end());
    return Error::success();
  }
  Twins.merge(Port->Twins);
  for (const Mend &Each : Port->Mends)
    Mends[Each.Effect] = Each;
  std::vector<std::string> Names;
  for (const PortedPass &P : Port->Ported) {
    Names.push_back(P.Argument);
    if (P.Is != Role::Selector && P.Is != Role::Printer && !P.IsAnalysis)
      Made.Passes.push_back(P.Argument);
  }
  bool IsOwn = isUnder(Path, resolvePath(Around.TargetFolder));
  if (IsOwn)
    Own.name(Port->Ported, Port->Header);
  endStep(IsOwn ? Around.Target : "CodeGen", "Port " + join(Names, ", "),
          "The legacy pass manager's output does not change.");
  return Error::success();
}

/// Whether \p Code defines the function or the ID of that name, or the ID or
/// the run method of that class.
static bool defines(const LexedText &Code, StringRef Key) {
  return any_of(Code.find(Key), [&](size_t I) {
    if (Key == PrinterKey)
      return true;
    if (Code.token(I + 1) == "(")
      return Code.token(Code.findClose(I + 1) + 1) == "{";
    StringRef Type = Code.token(I - (Code.token(I - 1) == "::" ? 3 : 1));
    return Code.token(I + 1) == "=" ||
           (Type == "char" && Code.token(I + 2) == "ID") ||
           (Type == "bool" && Code.token(I + 2).starts_with("runOn"));
  });
}

/// Ports the passes that \p Keys make, or learns of their ports.
Error BackendPorter::portKeys(ArrayRef<std::string> Keys, StringRef Folder) {
  std::vector<std::string> Wanted;
  copy_if(Keys, std::back_inserter(Wanted), [&](const std::string &Key) {
    return !Twins.count(Key) && !Explained.count(Key);
  });
  for (const auto &[Path, IsOwn] : Around.search(Wanted, Folder, ".cpp")) {
    PortRequest Request;
    LexedText Code(Changes.open(Path).Text);
    copy_if(Wanted, std::back_inserter(Request.Keys),
            [&](const std::string &Key) { return defines(Code, Key); });
    if (!IsOwn || Request.Keys.empty())
      continue;
    if (Error E = portPasses(Path, Request))
      return E;
  }
  return Error::success();
}

Error BackendPorter::portAnywhere(ArrayRef<std::string> Keys) {
  for (const std::string &Folder :
       {Around.TargetFolder, Around.Root + "/lib/CodeGen",
        Around.Root + "/lib/Transforms"})
    if (Error E = portKeys(Keys, Folder))
      return E;
  return Error::success();
}

/// Its placeholder gives an error, so a backend that never outlines can do
/// without it.
Error BackendPorter::portOutliner() {
  if (!is_contained(make_second_range(Around.listDummies()),
                    compat::OutlinerPlaceholder) ||
      Around.search(compat::OutlinerSwitch.str(), Around.TargetFolder, ".cpp")
          .empty())
    return Error::success();
  return portKeys(compat::OutlinerMaker.str(), Around.Root + "/lib/CodeGen");
}

/// Those that the common builder adds, and that would do nothing in silence.
Error BackendPorter::portPlaceholders() {
  std::string Common =
      Changes.open(Around.Root + "/include/" + BuilderHeader).Text;
  LexedText Uses(Common);
  for (const auto &[Name, Class] : Around.listDummies()) {
    if (Class == compat::GlobalISelPlaceholder ||
        Class == compat::OutlinerPlaceholder || Uses.find({Class, "("}).empty())
      continue;
    PortRequest Request;
    Request.Only = {Name};
    std::string Literal = '"' + Name + '"';
    for (const auto &[Path, IsOwn] :
         Around.search(Literal, Around.Root + "/lib/CodeGen", ".cpp"))
      if (StringRef Text = Changes.open(Path).Text;
          Text.contains("DEBUG_TYPE " + Literal) ||
          Text.contains(", " + Literal + ","))
        if (Error E = portPasses(Path, Request))
          return E;
    if (!is_contained(Made.Passes, Name))
      leave("the pipeline",
            {"placeholder", Around.Root + MachineRegistry.str(),
             Class + " would do nothing in it", "port that pass first"});
  }
  return Error::success();
}

/// Every backend's tests may ask for the basic allocator.
Error BackendPorter::portAllocator() {
  std::string Path = Around.Root + "/include/" + BuilderHeader.str();
  std::string Key = compat::BasicAllocatorMaker.str();
  if (StringRef Text = Changes.open(Path).Text;
      !Text.contains(compat::GreedyCase) || Text.contains(compat::BasicCase))
    return Error::success();
  if (Error E = portKeys(Key, Around.Root + "/lib/CodeGen"))
    return E;
  auto Found = Twins.find(Key);
  if (Found == Twins.end())
    return Error::success();
  std::string &Text = Changes.open(Path).Text;
  Text.insert(Text.find(compat::GreedyCase),
              compat::BasicCase.str() + "      addMachineFunctionPass(" +
                  Found->second.Passes.front() + ", PMW);\n      break;\n");
  Changes.include(Path, Found->second.Header);
  endStep("CodeGen", "Let the builder add the basic allocator",
          "-regalloc=basic was an error under the new pass manager.");
  return Error::success();
}

void BackendPorter::mendTwins() {
  std::string Effects;
  for (const auto &[Effect, Each] : Mends) {
    Draft E(Changes.open(Each.Path).Text);
    if (E.Text.count(Each.Old) != 1) {
      leave("a twin", {"twin", Each.Path, "it is unlike its legacy pass",
                       "see to it that " + Effect});
      continue;
    }
    size_t At = E.Text.find(Each.Old);
    E.replace({At, At + Each.Old.size()}, Each.New);
    Changes.edit(Each.Path, E);
    Effects += "\n  " + Effect;
  }
  endStep(Around.Target, "Make ported passes act as their legacy ones do",
          "As under the legacy pass manager,\n" + Effects);
}

/// Goes back to \p Before if the builder in \p Path does not.
Expected<bool> BackendPorter::keepIfCompiles(StringRef Path,
                                             ChangeSet &Before) {
  std::string Errors;
  if (Error E = compileWith(Path, nullptr, Errors))
    return E;
  if (Errors.empty())
    return true;
  Changes = std::move(Before);
  leave("the pipeline",
        {"does-not-compile", Path.str(),
         "its builder would not compile: " + findFirstError(Errors),
         "change what that names, or write the builder by hand"});
  return false;
}

Error BackendPorter::mendOwnBuilder() {
  std::vector<std::string> Found;
  for (const auto &[Each, IsOwn] :
       Around.search({"CodeGenPassBuilder<"}, Around.TargetFolder, ".cpp"))
    if (IsOwn && !LexedText(Changes.open(Each).Text)
                      .find({"public", "CodeGenPassBuilder", "<"})
                      .empty())
      Found.push_back(Each);
  if (Found.size() != 1) {
    Changes.Notes.emplace_back(
        "the backend's builder is left as it was, as not exactly one source "
        "defines one; 'passport audit' says what it lacks");
    return Error::success();
  }
  const std::string &Path = Found.front();
  ChangeSet Before = Changes;
  std::vector<std::string> Names;
  Builder Wanted;
  if (Error E = readPipeline([&](const Source &S, const PassConfig &Config) {
        Wanted = draftBuilder(S, Config, Twins);
        Names = mendBuilder(S, Wanted, Path, Changes);
      }))
    return E;
  if (StringRef(Changes.open(Path).Text).contains(GapMark))
    leaveGaps(Wanted);
  if (Names.empty())
    return Error::success();
  Expected<bool> IsKept = keepIfCompiles(Path, Before);
  if (!IsKept || !*IsKept)
    return IsKept.takeError();
  Own.link(Wanted);
  if (std::string Test = Own.findTests() + PipelineTest.str();
      Changes.exists(Test))
    Changes.Notes.push_back("the pipeline has changed, so bring " + Test +
                            " up to date once llc is built");
  endStep(Around.Target,
          "Make the CodeGenPassBuilder follow the legacy pipeline",
          "These differed from the TargetPassConfig's:\n\n  " +
              join(Names, "\n  "));
  return Error::success();
}

Error BackendPorter::addBuilder() {
  ChangeSet Before = Changes;
  Builder Written;
  if (Error E = readPipeline([&](const Source &S, const PassConfig &Config) {
        Written = draftBuilder(S, Config, Twins);
        writeBuilder(S, Config, Written, Changes);
      }))
    return E;
  Own.declareBuilder();
  Expected<bool> IsKept = keepIfCompiles(Own.SourcePath, Before);
  if (!IsKept || !*IsKept)
    return IsKept.takeError();
  Own.link(Written);
  leaveGaps(Written);
  if (Written.Gaps.empty())
    Own.addTests(Written);
  Made.HasBuilder = true;
  endStep(Around.Target, "Add a CodeGenPassBuilder",
          "It adds the passes of the TargetPassConfig, in the same order and\n"
          "under the same conditions.");
  return Error::success();
}

Error BackendPorter::run() {
  std::vector<std::string> Keys = {PrinterKey.str()};
  if (Error E = readPipeline([&](const Source &S, const PassConfig &Config) {
        append_range(Keys, Config.findKeys());
        Own.Machine = Config.getMachine().getName();
        Own.HeaderPath = S.pathOf(*Config.Creator->getFirstDecl());
        Made.HasBuilder =
            !Config.getMachine()
                 .lookup(&S.Context.Idents.get("buildCodeGenPipeline"))
                 .empty();
      }))
    return E;
  if (!Made.Left.empty())
    return Error::success();
  bringPatches();
  size_t Unfit = Made.Left.size();
  if (Error E = portPlaceholders())
    return E;
  bool IsCommonWhole = Made.Left.size() == Unfit;
  if (Error E = portAllocator())
    return E;
  if (Error E = portOutliner())
    return E;
  Own.addRegistry();
  endStep(Around.Target, "Add a pass registry",
          "The backend's passes are entered there as they are ported.");
  if (Error E = portAnywhere(Keys))
    return E;
  mendTwins();
  return Made.HasBuilder ? mendOwnBuilder()
         : IsCommonWhole ? addBuilder()
                         : Changes.getError();
}

static Expected<Tree> findTree(StringRef Folder, const FlagSource &Flags,
                               ChangeSet &Changes) {
  std::optional<Tree> Around =
      Tree::find((Folder + "/CMakeLists.txt").str(), Changes);
  std::error_code EC;
  for (sys::fs::directory_iterator Entry(Folder, EC), End;
       !Around && !EC && Entry != End; Entry.increment(EC))
    if (std::optional<CompileFlags> How =
            expectedToOptional(Flags.find(Entry->path())))
      Around = Tree::findByFlags(Folder, *How, Changes);
  if (EC)
    return fileError(Folder, EC);
  if (!Around)
    return fileError(Folder, "it is in no LLVM tree, and its flags do not name "
                             "the include folder of one; a port changes LLVM's "
                             "source, so installed headers will not do");
  if (Around->Target.empty())
    return fileError(Folder, "in an LLVM tree, --backend takes a folder in "
                             "lib/Target");
  return std::move(*Around);
}

Expected<std::string> porter::findBackendRoot(StringRef Folder,
                                              const FlagSource &Flags) {
  ChangeSet Unused;
  Expected<Tree> Around = findTree(Folder, Flags, Unused);
  if (!Around)
    return Around.takeError();
  return Around->Root;
}

/// The source of the backend's createPassConfig.
static Expected<std::string> findMachine(StringRef Folder, const Tree &Around,
                                         ChangeSet &Changes) {
  std::string Header = Around.Root + "/include/" + BuilderHeader.str();
  if (!Changes.exists(Header) || !StringRef(Changes.open(Header).Text)
                                      .contains("derived().addAsmPrinterBegin"))
    return fileError(Folder,
                     "its tree's CodeGenPassBuilder.h is not LLVM 23's, "
                     "for which a backend is ported");
  std::vector<std::string> Found;
  for (const auto &[Path, IsOwn] :
       Around.search({"createPassConfig"}, Around.TargetFolder, ".cpp"))
    if (defines(LexedText(Changes.open(Path).Text), "createPassConfig"))
      Found.push_back(Around.TargetFolder + sys::path::filename(Path).str());
  if (Found.size() != 1)
    return fileError(Folder, "exactly one of its sources must define "
                             "createPassConfig, and " +
                                 Twine(Found.size()) + " do");
  return Found.front();
}

Expected<BackendPort> porter::portBackend(StringRef Folder,
                                          const FlagSource &Flags) {
  ChangeSet Changes;
  Expected<Tree> Whole = findTree(Folder, Flags, Changes);
  if (!Whole)
    return Whole.takeError();
  Expected<std::string> Path = findMachine(Folder, *Whole, Changes);
  std::optional<Tree> Around =
      Path ? Tree::find(*Path, Changes, &*Whole) : std::nullopt;
  if (!Around)
    return Path.takeError();
  BackendPorter Porter{Flags, Changes, *Around};
  Porter.Own.SourcePath = Porter.Made.SourcePath = *Path;
  Porter.Made.Root = Around->Root;
  Porter.Made.Prefix = Around->Prefix;
  Porter.Made.Tests = Porter.Own.findTests();
  if (Error E = Porter.run())
    return E;
  if (Error E = Changes.getError())
    return E;
  Porter.Made.Notes = Changes.Notes;
  return std::move(Porter.Made);
}
