#include "Driver/Setup.h"
#include "Compat/Checks.h"

using namespace llvm;
using namespace passport;

Expected<Setup> Setup::create(const Options &Opts, Extension Extend) {
  if (Error E = compat::checkVersion())
    return E;
  const PipelineOptions &Pipeline = Opts.Pipeline;
  if (!Pipeline.NewPM && !(Pipeline.Native.empty() && Pipeline.Legacy.empty()))
    return createStringError(
        Twine(Pipeline.Native.empty() ? "-passport-legacy"
                                      : "-passport-native") +
        " has no effect without -passport-new-pm or -enable-new-pm");
  Expected<Advisors> Advice = Advisors::create(Opts);
  if (!Advice)
    return Advice.takeError();
  return Setup{Pipeline, std::move(*Advice), std::move(Extend)};
}

void Setup::addTo(Registry &R) const {
  if (Extend)
    Extend(R);
  Advice.addTo(R);
}
