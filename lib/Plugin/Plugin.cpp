// The hooks by which llc, clang, lld and lli reach Passport.

#include "Compat/HostOptions.h"
#include "Driver/Compilation.h"
#include "Plugin/Flags.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;
using namespace passport;

/// Unlike an error diagnostic, this lets the host write no code and cache none.
[[noreturn]] static void exitOnError(Error E) {
  reportFatalUsageError("passport: " + Twine(toString(std::move(E))));
}

/// Null if nothing is asked of Passport.
static const Setup *getSetup() {
  // Never destroyed: one thread may exit while others still compile.
  static const Setup *const Checked = []() -> const Setup * {
    Expected<std::optional<Options>> Opts = readFlags();
    if (!Opts)
      exitOnError(Opts.takeError());
    const std::optional<Options> &Asked = *Opts;
    if (!Asked)
      return nullptr;
    Expected<Setup> Made = Setup::create(*Asked, nullptr);
    if (!Made)
      exitOnError(Made.takeError());
    return new Setup(std::move(*Made));
  }();
  return Checked;
}

static const RegisterTargetPassConfigCallback JoinPipeline(
    [](TargetMachine &, legacy::PassManagerBase &PM, TargetPassConfig *) {
      if (dynamic_cast<EmbeddedPassManager *>(&PM))
        return;
      if (const Setup *S = getSetup())
        PM.add(createCompilation(*S, exitOnError));
    });

/// llc builds the pipeline for -run-pass by itself, and calls no hook. So the
/// compilation joins as one more of the passes that it names.
static void joinRunPass(cl::Option &RunPass) {
  static char ID;
  static const PassInfo Info(
      "Passport", "passport", &ID,
      [] { return createCompilation(*getSetup(), exitOnError); },
      /*isCFGOnly=*/false, /*is_analysis=*/false);
  if (PassRegistry::getPassRegistry()->getPassInfo(&ID))
    return;
  PassRegistry::getPassRegistry()->registerPass(Info);
  RunPass.addOccurrence(0, RunPass.ArgStr, Info.getPassArgument());
}

static bool beforeCodeGen(Module &, TargetMachine &, CodeGenFileType,
                          raw_pwrite_stream &) {
  if (!getSetup())
    return false;
  if (compat::findGivenOption("passes"))
    exitOnError(createStringError(
        "llc's -passes runs no plugin; name the passes with -run-pass"));
  if (cl::Option *RunPass = compat::findGivenOption("run-pass"))
    joinRunPass(*RunPass);
  return false;
}

extern "C" PASSPORT_API PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Passport", PASSPORT_VERSION, nullptr,
          beforeCodeGen};
}
