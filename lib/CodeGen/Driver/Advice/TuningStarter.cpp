// Tuning knows a function by its IR, so it must look before any pass runs.

#include "Driver/Advice/Advice.h"
#include "Driver/Setup.h"
#include "Tuning/Replay.h"
#include "Tuning/Steering.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {

class TuningStarter final : public Inspector {
public:
  TuningStarter(const Options &Opts, const Registry &R) : Opts(Opts), R(R) {}

  Error begin(Module &M, PMTopLevelManager &Top) override;

private:
  const Options &Opts;
  const Registry &R;
  /// Those that the schedule obeys. A host may run it more than once.
  LeverSet Obeyed = 0;
};

} // namespace

Error TuningStarter::begin(Module &M, PMTopLevelManager &Top) {
  Replay *File = R.hasProvider<Replay>() ? R.getProvider<Replay>(M) : nullptr;
  if (Error E = File ? File->settle(M, R) : Error::success())
    return E;
  if (R.hasProvider<PolicySelector>())
    R.getProvider<PolicySelector>(M);
  LeverSet New = 0;
  for (const auto &[F, Levers] : R.getProvider<PulledLevers>(M)->Of)
    New |= Levers & ~Obeyed;
  if (New)
    steerPipeline(Top, New, R);
  Obeyed |= New;
  if (!File)
    return Error::success();
  if (Opts.Pipeline.Summary || Opts.Pipeline.Explain)
    File->explainLevers(M, /*PulledToo=*/Opts.Pipeline.Explain);

  const TunedModule &Tuned = File->getTuned();
  std::string Mismatch =
      describeMismatch(Tuned.getFile(), R.getTargetMachine().getTargetTriple());
  // `passport build` says this itself: to configure, any output is a failure.
  if (Opts.Build.Folder.empty() && !Mismatch.empty() &&
      Tuned.getSource().claimWarning())
    WithColor::warning(errs(), "passport") << Mismatch << '\n';
  return Error::success();
}

std::vector<std::unique_ptr<Inspector>>
passport::watchAdvice(const Options &Opts, Registry &R) {
  std::vector<std::unique_ptr<Inspector>> All;
  if (R.hasProvider<PolicySelector>() || R.hasProvider<Replay>()) {
    R.addProvider<PulledLevers>();
    All.push_back(std::make_unique<TuningStarter>(Opts, R));
  }
  if (!Opts.Build.Folder.empty())
    All.push_back(createBuildReporter(Opts, R));
  return All;
}
