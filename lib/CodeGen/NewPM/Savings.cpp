#include "NewPM/Savings.h"
#include "Compat/Release.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace passport;

static Error checkSavingName(StringRef Name) {
  std::vector<std::string> Known = {KeptResults.str(), KeptSchedulers.str()};
  for (const IdlePass &P : getIdlePasses())
    Known.emplace_back(P.Name);
  if (is_contained(Known, Name))
    return Error::success();
  return createStringError(
      "-passport-forgo: " + quote(Name) + " is not " + KeptResults + ", " +
      KeptSchedulers + " or a pass that can be idle" + suggest(Name, Known));
}

Expected<SavingOptions> passport::readSavings(const PipelineOptions &Opts) {
  auto Mode = StringSwitch<std::optional<IdleMode>>(Opts.Idle)
                  .Cases({"", "skip"}, IdleMode::Skip)
                  .Case("run", IdleMode::Run)
                  .Case("check", IdleMode::Check)
                  .Default(std::nullopt);
  if (!Mode)
    return createStringError("-passport-idle takes skip, run or check, not " +
                             quote(Opts.Idle));
  if (Mode != IdleMode::Check && !Opts.AssumedIdle.empty())
    return createStringError(
        "-passport-idle-assume needs -passport-idle=check");
  for (const std::string &Name : Opts.Forgone)
    if (Error E = checkSavingName(Name))
      return E;
  SavingOptions Saving{*Mode, Opts.AssumedIdle, Opts.Forgone};
  if (!compat::HasCheckedPasses && Opts.Idle.empty()) {
    Saving.Idle = IdleMode::Run;
    append_values(Saving.Forgone, KeptResults.str(), KeptSchedulers.str());
  }
  // A pass that is put on one side by name is under study, and must run.
  append_range(Saving.Forgone,
               concat<const std::string>(Opts.Native, Opts.Legacy));
  if (is_contained(Saving.Forgone, "machine-scheduler"))
    Saving.Forgone.emplace_back(KeptSchedulers);
  return Saving;
}
