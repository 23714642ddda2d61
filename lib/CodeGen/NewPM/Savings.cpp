#include "NewPM/Savings.h"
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
  return SavingOptions{*Mode, Opts.AssumedIdle, Opts.Forgone};
}
