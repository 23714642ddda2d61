#include "Driver/Setup.h"
#include "Compat/Assumptions.h"
#include "Model/ModelFiles.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OutputFile.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

/// Each option that was given must have the one that it depends on.
static Error checkEffects(const Options &Opts) {
  const PipelineOptions &P = Opts.Pipeline;
  const InspectOptions &I = Opts.Inspect;
  constexpr StringLiteral NewPM = "-passport-new-pm or -enable-new-pm";
  const struct {
    bool Idle;
    StringRef Flag, Needs;
  } Rules[] = {{!P.NewPM && !P.Native.empty(), "-passport-native", NewPM},
               {!P.NewPM && !P.Legacy.empty(), "-passport-legacy", NewPM},
               {!P.NewPM && !P.Passes.empty(), "-passes", NewPM},
               {!P.NewPM && !P.PlanFile.empty(), "-passport-plan", NewPM},
               {!P.NewPM && !P.CheckFile.empty(), "-passport-check", NewPM},
               {P.CheckFile.empty() && !P.CheckPasses.empty(),
                "-passport-check-passes", "-passport-check"},
               {I.TraceFile.empty() && !I.TraceShow.empty(),
                "-passport-trace-show", "-passport-trace"},
               {I.SaveFolder.empty() && !I.SaveMIR.empty(),
                "-passport-save-mir", "-passport-save"}};
  for (const auto &Rule : Rules)
    if (Rule.Idle)
      return createStringError(Rule.Flag + " has no effect without " +
                               Rule.Needs);
  return Error::success();
}

/// Starting an output empties it, so it must be no other file in use.
static Error checkDistinct(const Options &Opts,
                           ArrayRef<std::string> HostFiles) {
  StringSet<> Taken;
  for (const std::string &Path : HostFiles)
    Taken.insert(resolvePath(Path));
  for (const std::string &Path :
       {Opts.Eviction.Model, Opts.Priority.Model, Opts.TuningFile})
    if (!Path.empty())
      for (const std::string &File : listModelFiles(Path))
        Taken.insert(resolvePath(File));
  for (const std::string &Path :
       {Opts.Eviction.Log, Opts.Priority.Log, Opts.ScoreFile, Opts.Trials.File,
        Opts.Pipeline.PlanFile, Opts.Pipeline.CheckFile,
        Opts.Inspect.TraceFile})
    if (!Path.empty() && Path != "/dev/null" &&
        !Taken.insert(resolvePath(Path)).second)
      return createStringError(quote(Path) + " is named by two options; each "
                                             "output needs a file of its own");
  return Error::success();
}

static Error startOutputs(const Options &Opts) {
  for (const std::string &Path :
       {Opts.Pipeline.PlanFile, Opts.Pipeline.CheckFile,
        Opts.Inspect.TraceFile})
    if (Error E = Path.empty() ? Error::success() : startOutput(Path, ""))
      return E;
  StringRef Folder = Opts.Inspect.SaveFolder;
  if (std::error_code EC = Folder.empty() ? std::error_code()
                                          : sys::fs::create_directories(Folder))
    return createStringError("cannot make the folder " + quote(Folder) + ": " +
                             EC.message());
  return Error::success();
}

Expected<Setup> Setup::create(const Options &Opts, Extension Extend,
                              ArrayRef<std::string> HostFiles) {
  if (Error E = compat::checkHost())
    return E;
  if (Error E = checkEffects(Opts))
    return E;
  if (Error E = checkDistinct(Opts, HostFiles))
    return E;

  Expected<Advisors> Advice = Advisors::create(Opts);
  if (!Advice)
    return Advice.takeError();
  if (Error E = startOutputs(Opts))
    return E;
  return Setup{
      Opts.Pipeline,     Opts.Inspect, std::move(*Advice),
      std::move(Extend), {},           /*Rehearses=*/!Opts.Trials.File.empty()};
}

void Setup::addTo(Registry &R) const {
  if (Extend)
    Extend(R);
  Advice.addTo(R);
}
