// The hooks by which llc, clang, lld and lli reach Passport.

#include "passport/Plugin.h"
#include "Compat/HostOptions.h"
#include "Driver/Compilation.h"
#include "Plugin/Flags.h"
#include "Plugin/LinkCache.h"
#include "Port/HandPorted.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include <mutex>

using namespace llvm;
using namespace passport;

/// Unlike an error diagnostic, this lets the host write no code and cache none.
[[noreturn]] static void exitOnError(Error E) {
  reportFatalUsageError("passport: " + Twine(toString(std::move(E))));
}

static void check(Error E) {
  if (E)
    exitOnError(std::move(E));
}

template <typename T> static T check(Expected<T> Result) {
  check(Result.takeError());
  return std::move(*Result);
}

[[maybe_unused]] static const bool Stamped = (check(stampLinkCache()), true);

using RegisterFn = void (*)(Registry &);

/// The other plugins that the command line loaded, after adding \p Another. lld
/// loads them on its threads.
static std::vector<RegisterFn> getPlugins(RegisterFn Another = nullptr) {
  static std::mutex Lock;
  static std::vector<RegisterFn> Loaded;
  std::scoped_lock Guard(Lock);
  if (Another)
    Loaded.push_back(Another);
  return Loaded;
}

static void addPlugins(Registry &R) {
  for (RegisterFn Register : getPlugins())
    Register(R);
}

/// llc's -passes knows no plugin's passes and no provider. Where they are
/// wanted, its text is taken over, and llc is left to run no passes.
static void claimPasses(Options &Opts, TargetMachine &TM) {
  cl::opt<std::string> *Passes =
      check(compat::findGivenOption<std::string>("passes"));
  if (!Passes)
    return;
  Registry R(TM, exitOnError);
  addPlugins(R);
  SmallVector<StringRef> Words;
  SplitString(*Passes, Words, ",()");
  bool IsWanted = Opts.Eviction.Mode || Opts.Priority.Mode ||
                  Opts.Pipeline.Summary || !R.providers().empty() ||
                  any_of(R.passes(), [&](const Registry::PassEntry &P) {
                    return is_contained(Words, P.Declared->Name);
                  });
  if (!IsWanted)
    return;
  Opts.Pipeline.NewPM = true;
  Opts.Pipeline.Passes = *Passes;
  Passes->setValue("");
}

/// Null if nothing is asked of Passport. Only the first call's \p TM is used.
static const Setup *getSetup(TargetMachine *TM = nullptr) {
  // Never destroyed: one thread may exit while others still compile.
  static const Setup *const Checked = [TM]() -> const Setup * {
    std::optional<Options> Asked = check(readFlags());
    if (!Asked && getPlugins().empty())
      return nullptr;
    check(checkLinkCacheIsKeyed());
    Options Opts = Asked.value_or(Options());
    if (TM)
      claimPasses(Opts, *TM);
    return new Setup(check(Setup::create(Opts, addPlugins)));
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
static void joinRunPass() {
  static char ID;
  static const PassInfo Info(
      "Passport", "passport", &ID,
      [] { return createCompilation(*getSetup(), exitOnError); },
      /*isCFGOnly=*/false, /*is_analysis=*/false);
  if (PassRegistry::getPassRegistry()->getPassInfo(&ID))
    return;
  PassRegistry::getPassRegistry()->registerPass(Info);
  cl::Option &RunPass = *cl::getRegisteredOptions().lookup("run-pass");
  RunPass.addOccurrence(0, RunPass.ArgStr, Info.getPassArgument());
}

static bool beforeCodeGen(Module &, TargetMachine &TM, CodeGenFileType,
                          raw_pwrite_stream &) {
  bool IsLLC = cl::getRegisteredOptions().count("run-pass");
  const Setup *S = getSetup(IsLLC ? &TM : nullptr);
  if (!S)
    return false;
  bool RunsPass = compat::findGivenOption("run-pass");
  // These flags look a pass's name up before any hook has registered it.
  if (RunsPass || TargetPassConfig::hasLimitedCodeGenPipeline()) {
    Registry R(TM, exitOnError);
    addPlugins(R);
    if (RunsPass)
      check(checkLegacyAnalyses(R));
  }
  if (RunsPass || !S->Pipeline.Passes.empty())
    joinRunPass();
  return false;
}

bool passport::detail::addPlugin(const char *Name, const char *LLVMVersion,
                                 RegisterFn Register) {
  if (StringRef(LLVMVersion) != LLVM_VERSION_STRING)
    exitOnError(createStringError(
        "the plugin " + quote(Name) + " was built for LLVM " + LLVMVersion +
        ", and this is LLVM " LLVM_VERSION_STRING "; rebuild it"));
  getPlugins(Register);
  return true;
}

PassPluginLibraryInfo passport::detail::getPluginInfo(const char *Name) {
  return {LLVM_PLUGIN_API_VERSION, Name, PASSPORT_VERSION, nullptr,
          beforeCodeGen};
}

extern "C" PASSPORT_API PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return passport::detail::getPluginInfo("Passport");
}
