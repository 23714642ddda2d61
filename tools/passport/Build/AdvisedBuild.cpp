#include "Build/AdvisedBuild.h"
#include "Build/Probes.h"
#include "Build/UserCommand.h"
#include "Model/ModelFiles.h"
#include "Model/Safetensors.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "Support/OutputFile.h"
#include "Tuning/TuningParser.h"
#include "absl/time/clock.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;
using namespace passport;
using namespace passport::tool;
namespace fs = llvm::sys::fs;

static std::string getVariable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// As a response file has them.
static std::string joinQuoted(ArrayRef<std::string> Words) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const std::string &Word : Words) {
    sys::printArg(OS, Word, /*Quote=*/true);
    OS << ' ';
  }
  return Text;
}

static Error copyFile(StringRef From, StringRef To, uint64_t MaxSize) {
  if (Error E = checkInput(From, MaxSize))
    return fileError(From, std::move(E));
  return fileError(From, fs::copy_file(From, To));
}

static Error copyModel(StringRef From, StringRef To) {
  if (fs::is_directory(From)) {
    if (Error E = checkPolicyFolder(From))
      return fileError(From, std::move(E));
    if (std::error_code EC = fs::create_directory(To))
      return fileError(To, EC);
  }
  for (auto [File, Copy] : zip(listModelFiles(From), listModelFiles(To)))
    if (Error E = copyFile(File, Copy, Safetensors::MaxFileSize))
      return E;
  return Error::success();
}

Error AdvisedBuild::addOptions(const BuildRequest &Request) {
  // The build changes folders, and a user may replace a file while it runs. So
  // its compilers get a copy of each.
  auto AddFile = [&](StringRef Name, StringRef Path) -> Error {
    std::string Copy = Work->getPath(Name);
    Options.push_back(("-" + Name + "=" + Copy).str());
    return Name == "passport-tuning" ? copyFile(Path, Copy, MaxTuningFileSize)
                                     : copyModel(Path, Copy);
  };
  std::string TuningFile = Request.TuningFile;
  std::vector<std::string> Words = readVariable();
  append_range(Words, Request.Options);
  for (const std::string &Word : Words) {
    StringRef Name = getOptionName(Word),
              Value = StringRef(Word).split('=').second;
    if (hasTrait(Word, OptionInfo::Writes))
      return createStringError(
          OptionsVariable +
          (": each compiler of a build would start " + quote(Word)) +
          " afresh; save a corpus with --save, and compile that");
    if (Name == "passport-tuning")
      TuningFile = Request.TuningFile.empty() ? Value.str() : TuningFile;
    else if (!hasTrait(Word, OptionInfo::Reads))
      Options.push_back(Word);
    else if (Error E = AddFile(Name, Value))
      return E;
  }
  for (auto [IsAsked, Option] :
       {std::pair(Request.Release, "-passport-default-release"),
        {Request.NewPM, "-passport-new-pm"}})
    if (IsAsked && !is_contained(Options, Option))
      Options.emplace_back(Option);
  if (TuningFile.empty())
    return Error::success();
  if (Error E = AddFile("passport-tuning", TuningFile))
    return E;
  return fileError(
      TuningFile,
      Tuning::load(Work->getPath("passport-tuning")).moveInto(Tuned));
}

/// A compiler's own refusal would be lost among a build's output, or be taken
/// by configure for a missing feature.
Error AdvisedBuild::checkOptions(const Toolchain &Tools,
                                 const BuildRequest &Request) const {
  if (getVariable(OptionsVariable).empty() && Tools.Plugins.empty() &&
      Request.Options.empty())
    return Error::success();
  std::vector<std::string> Command = {"/usr/bin/env", "-u", BuildVariable,
                                      OptionsVariable +
                                          ("=" + joinQuoted(Options))};
  append_range(Command, CompileJob{Tools}.writing("null").getCommand());
  Expected<Output> Said = execute(Command);
  if (!Said || Said->Status == 0)
    return Said.takeError();
  std::string Headline = Said->getHeadline();
  StringRef Why = Headline;
  Why.consume_front("passport: error: ");
  // The build may be for the model's target, and not for llc's default.
  return Why.contains(", not for ") ? Error::success() : createStringError(Why);
}

/// An edit to a driver's command line ends at a space, so a folder that has one
/// gets another name for as long as this process lives.
static Expected<std::string> withoutSpaces(StringRef Path) {
  if (!Path.contains(' '))
    return Path.str();
  int FD = -1;
  if (std::error_code EC = fs::openFileForRead(Path, FD))
    return fileError(Path, EC);
  return formatv("/proc/{0}/fd/{1}", getpid(), FD).str();
}

Error AdvisedBuild::reachCompilers(const Toolchain &Tools,
                                   const BuildRequest &Request) {
  StringRef RealLib = sys::path::parent_path(Tools.Passport);
  if (Error E = checkFile((RealLib + "/passport/loader.so").str()))
    return E;
  Expected<std::string> Lib = withoutSpaces(RealLib);
  if (!Lib)
    return Lib.takeError();
  std::vector<std::string> Flags = {"-fpass-plugin=" + *Lib +
                                    "/passport/loader.so"};
  for (const std::string &Plugin : Tools.Plugins) {
    Expected<std::string> Name = withoutSpaces(Plugin);
    if (!Name)
      return Name.takeError();
    Flags.push_back("-fpass-plugin=" + *Name);
  }

  // These folders have scripts that start lld with the plugin.
  std::string Path = getVariable("PATH");
  for (const std::string &Name :
       {std::string("ld.lld"), "ld.lld-" + itostr(LLVM_VERSION_MAJOR)}) {
    Flags.push_back("-B" + *Lib + "/passport/" + Name);
    if (ErrorOr<std::string> Found = sys::findProgramByName(Name);
        Found && fs::equivalent(*Found, Tools.getPath("ld.lld")))
      Path.insert(0, (RealLib + "/passport/" + Name + ":").str());
  }
  Variables["PATH"] = Path;

  // A linker that is named by its path would not be looked for in them.
  std::string Edits =
      formatv(R"( s/^--ld-path=.*ld\.lld(-{0})?$/--ld-path=ld.lld/)"
              R"( s/^-fuse-ld=.*ld\.lld(-{0})?$/-fuse-ld=lld/)",
              LLVM_VERSION_MAJOR);
  for (const std::string &Flag : reverse(Flags))
    Edits += " ^" + Flag;
  // The "#" keeps the driver from printing each edit. A build within a build
  // has these edits already.
  for (const char *Name : {"CCC_OVERRIDE_OPTIONS", "FCC_OVERRIDE_OPTIONS"}) {
    std::string Given = getVariable(Name);
    Variables[Name] = ("# " + StringRef(Given).ltrim('#') +
                       (StringRef(Given).contains(Edits) ? "" : Edits))
                          .str();
  }
  // Clang-cl knows none of those flags, and must not fail for them. No other
  // driver has this warning.
  Variables["CCC_OVERRIDE_OPTIONS"] +=
      " x-Werror=unknown-argument ^-Wno-unknown-argument";
  // A flag for compiling is unused in a link, and the other way round.
  if (!Request.ClangFlags.empty())
    Variables["CCC_OVERRIDE_OPTIONS"] += " +--start-no-unused-arguments +" +
                                         join(Request.ClangFlags, " +") +
                                         " +--end-no-unused-arguments";
  Variables[OptionsVariable] = joinQuoted(Options);
  Variables[BuildVariable] = Work->getRoot();

  if (Error E =
          fileError(Work->getRoot(),
                    fs::create_link(Tools.Folder, Work->getPath("tools"))))
    return E;
  if (Error E = writeFile(Work->getPath("lld-first"),
                          joinQuoted(Tools.getLoadingFlags("lld"))))
    return E;
  if (!Request.LayoutSeeds.empty())
    if (Error E = writeFile(
            Work->getPath("layout-seeds"),
            join(map_range(Request.LayoutSeeds,
                           [](unsigned Seed) { return utostr(Seed); }),
                 "\n") +
                "\n"))
      return E;
  // A module that came from the cache could not be saved.
  return writeFile(Work->getPath("lld-last"),
                   Request.Saves ? "--thinlto-cache-dir=" : "");
}

/// All that shapes the code and that no command line shows.
Expected<std::string>
AdvisedBuild::describeInputs(const Toolchain &Tools) const {
  std::vector<std::string> Files = Tools.Plugins;
  Files.push_back(Tools.Passport);
  std::string Text;
  for (StringRef Option : Options) {
    bool IsFile = hasTrait(Option, OptionInfo::Reads);
    if (IsFile)
      append_range(Files, listModelFiles(Option.split('=').second));
    Text += ((IsFile ? getOptionName(Option) : Option) + "\n").str();
  }
  for (const std::string &File : Files) {
    Expected<std::string> Bytes = readFile(File);
    if (!Bytes)
      return Bytes.takeError();
    Text += toHex(BLAKE3::hash(arrayRefFromStringRef(*Bytes))) + "\n";
  }
  return Text;
}

Expected<AdvisedBuild> AdvisedBuild::prepare(BuildRequest Request,
                                             const Toolchain &Tools) {
  if (std::string Outer = getVariable(BuildVariable); !Outer.empty())
    Request.Saves |= fs::is_directory(Outer + "/" + BuildModulesName);
  AdvisedBuild B;
  if (Error E = WorkFolder::open("").moveInto(B.Work))
    return E;
  if (Error E = B.addOptions(Request))
    return E;
  if (Error E = B.checkOptions(Tools, Request))
    return E;
  if (Error E = B.reachCompilers(Tools, Request))
    return E;
  Expected<std::string> Inputs = B.describeInputs(Tools);
  if (!Inputs)
    return Inputs.takeError();
  if (Error E = prepareCcache(*Inputs + join(Request.ClangFlags, " "),
                              Request.Saves, *B.Work, B.Variables))
    return E;
  if (Error E = writeFile(B.Work->getPath(BuildRecordsName), ""))
    return E;
  if (Request.Saves)
    if (Error E =
            fileError(B.getModules(), fs::create_directory(B.getModules())))
      return E;
  return B;
}

/// A build that this one is a part of counts its compilations too.
Error AdvisedBuild::tellOuterBuild(ArrayRef<BuildRecord> Records) const {
  std::string Outer = getVariable(BuildVariable), Lines;
  if (!fs::is_directory(Outer))
    return Error::success();
  for (BuildRecord R : Records) {
    if (fs::copy_file(getModules() + "/" + R.Saved,
                      Outer + "/" + BuildModulesName + "/" + R.Saved))
      R.Saved.clear();
    Lines += printBuildRecord(std::move(R));
  }
  return appendOutput(Outer + "/" + BuildRecordsName, Lines);
}

Expected<BuildOutcome> AdvisedBuild::run(ArrayRef<std::string> Command) const {
  BuildOutcome Outcome;
  // The clock that dates files lags the system's.
  std::string Path = Work->getPath(BuildRecordsName);
  fs::file_status Empty;
  if (Error E = fileError(Path, fs::status(Path, Empty)))
    return E;
  absl::Time Start = absl::Now();
  if (Error E = executeInView(Command, Variables).moveInto(Outcome.Status))
    return E;
  absl::Duration Elapsed = absl::Now() - Start;

  Expected<std::string> Lines = readFile(Path);
  if (!Lines)
    return Lines.takeError();
  Outcome.Records = parseBuildRecords(*Lines);
  Outcome.Hits = settleWithCcache(*Work, Outcome.Records);
  if (Error E = tellOuterBuild(Outcome.Records))
    return E;
  SourceCounts Reported;
  erase_if(Outcome.Records, [&](const BuildRecord &R) {
    ++Reported[sys::path::filename(R.Source)];
    bool IsProbe = isProbe(R.Source, R.Folder) || isProbe(R.Output, R.Folder);
    Outcome.Probes += IsProbe;
    return IsProbe;
  });
  // A reason for a failure is worth more time than a warning is.
  if (Outcome.Status == 0)
    Outcome.Fresh =
        findFreshObjects(Empty.getLastModificationTime(),
                         Outcome.Records.empty()
                             ? absl::Seconds(2)
                             : std::max(Elapsed / 200, absl::Milliseconds(50)),
                         Outcome.Hits.Unknown ? nullptr : &Reported);
  if (SmallString<128> Host; !fs::real_path(Work->getPath("foreign"), Host))
    Outcome.ForeignCompiler = Host.str();
  return Outcome;
}
