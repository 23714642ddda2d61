#include "Driver/Setup.h"
#include "Compat/Assumptions.h"
#include "Model/ModelFiles.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "Support/OutputFile.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;

/// Each option that was given must have the one that it depends on.
static Error checkEffects(const Options &Opts) {
  auto Refuse = [](StringRef Name, StringRef Needs) {
    return createStringError("-" + Name + " has no effect without -" + Needs +
                             (hasTrait(Needs, OptionInfo::ChoosesManager)
                                  ? " or -enable-new-pm"
                                  : ""));
  };
  for (const OptionInfo &O : getOptionTable())
    if (!O.Needs.empty() && O.isSet(Opts) && !findOption(O.Needs)->isSet(Opts))
      return Refuse(O.Name, O.Needs);
  if (!Opts.Pipeline.Passes.empty() && !Opts.Pipeline.NewPM)
    return Refuse("passes", "passport-new-pm");
  if (Opts.Pipeline.Explain && !Opts.Pipeline.NewPM && Opts.TuningFile.empty())
    return Refuse("passport-explain", "passport-new-pm");
  return Error::success();
}

/// Starting an output empties it, so it must be no other file in use.
static Error checkDistinct(const Options &Opts,
                           ArrayRef<std::string> HostFiles) {
  StringSet<> Taken;
  for (const std::string &Path : HostFiles)
    Taken.insert(resolvePath(Path));
  for (const OptionInfo &O : getOptionTable())
    if (O.Traits & OptionInfo::Reads && O.isSet(Opts))
      for (const std::string &File : listModelFiles(O.getText(Opts)))
        Taken.insert(resolvePath(File));
  for (const OptionInfo &O : getOptionTable())
    if (StringRef Path = O.getText(Opts);
        O.Traits & OptionInfo::Writes && !(O.Traits & OptionInfo::Foreign) &&
        !Path.empty() && Path != "/dev/null" &&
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
  if (Error E = checkEffects(Opts))
    return E;
  if (Error E = checkDistinct(Opts, HostFiles))
    return E;

  Expected<SavingOptions> Saving = readSavings(Opts.Pipeline);
  if (!Saving)
    return Saving.takeError();
  Expected<Advisors> Advice = Advisors::create(Opts);
  if (!Advice)
    return Advice.takeError();
  if (Error E = startOutputs(Opts))
    return E;
  return Setup{Opts, std::move(*Saving), std::move(*Advice), std::move(Extend)};
}
