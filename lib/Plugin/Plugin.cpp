// The hooks by which llc, clang, lld and lli reach Passport. They are set, and
// the options registered, only in a host that loads Passport as a plugin. A
// program that links the library gets neither.

#include "passport/Plugin.h"
#include "Compat/Host.h"
#include "Compat/HostOptions.h"
#include "Driver/Compilation.h"
#include "Plugin/Flags.h"
#include "Plugin/HostCommand.h"
#include "Plugin/LinkCache.h"
#include "Plugin/UnderBuild.h"
#include "Port/HandPorted.h"
#include "Support/Diagnostics.h"
#include "Support/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include <mutex>

using namespace llvm;
using namespace passport;

static void check(Error E) {
  if (E)
    exitOnError(std::move(E));
}

template <typename T> static T check(Expected<T> Result) {
  check(Result.takeError());
  return std::move(*Result);
}

/// Under -run-pass and -passes, llc calls only a plugin that it loaded as one.
static Error checkLoading() {
  if (!compat::isLLC() || !compat::findGivenOption("load"))
    return Error::success();
  Expected<HostCommand> Host = readHostCommand();
  if (!Host)
    return Host.takeError();
  auto Has = [&](function_ref<bool(StringRef)> Is) {
    return any_of(Host->Words, [&](StringRef Word) {
      return Word.starts_with("-") && Is(getOptionName(Word));
    });
  };
  if (Has([](StringRef N) { return N == "run-pass" || N == "passes"; }) &&
      !Has([](StringRef N) { return N == "load-pass-plugin"; }) &&
      (Has([](StringRef N) { return findOption(N) != nullptr; }) ||
       !readVariable().empty()))
    return createStringError("with -run-pass or -passes, load the plugin by "
                             "-load-pass-plugin, not -load");
  return Error::success();
}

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
  bool IsWanted = asksBeyondManager() || !R.providers().empty() ||
                  any_of(R.passes(), [&](const Registry::PassEntry &P) {
                    return is_contained(Words, P.Declared->Name);
                  });
  if (!IsWanted)
    return;
  Opts.Pipeline.NewPM = true;
  Opts.Pipeline.Passes = *Passes;
  Passes->setValue("");
}

/// The input and the output, as far as the host shows them.
static std::vector<std::string> getHostFiles(const Module &M,
                                             const TargetMachine &TM) {
  std::vector<std::string> Files = {M.getModuleIdentifier(),
                                    TM.Options.ObjectFilenameForDebug};
  if (auto *Output =
          compat::castOption<std::string>(compat::findGivenOption("o")))
    Files.push_back(*Output);
  return Files;
}

/// Null if nothing is asked of Passport. Only the first call's arguments count.
static const Setup *getSetup(const Module *M = nullptr,
                             TargetMachine *TM = nullptr) {
  // Never destroyed: one thread may exit while others still compile.
  static const Setup *const Checked = [M, TM]() -> const Setup * {
    std::optional<Options> Asked = check(readFlags());
    if (!Asked && getPlugins().empty() && getBuildFolder().empty())
      return nullptr;
    check(checkLinkCacheIsKeyed());
    Options Opts = Asked.value_or(Options());
    std::vector<std::string> HostFiles;
    if (M) {
      HostFiles = getHostFiles(*M, *TM);
      if (compat::isLLC())
        claimPasses(Opts, *TM);
    }
    Opts.Build = check(readBuildOptions());
    return new Setup(check(Setup::create(Opts, addPlugins, HostFiles)));
  }();
  return Checked;
}

static void joinPipeline(TargetMachine &, legacy::PassManagerBase &PM,
                         TargetPassConfig *Config) {
  // The plugin's options do not reach a library's Pipeline, or a rehearsal.
  if (hasCompilation(*Config))
    return;
  if (compat::isSwitchedOn("passport-llvm-builder"))
    exitOnError(createStringError("-passport-llvm-builder needs llc, with the "
                                  "plugin loaded by -load-pass-plugin"));
  if (const Setup *S = getSetup())
    PM.add(createCompilation(*S, exitOnError));
}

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
  compat::appendRunPass(Info.getPassArgument());
}

/// That builder calls no hook of Passport's, so nothing else can be asked.
static Error checkLLVMsBuilder() {
  if (!compat::isLLC() || !compat::isSwitchedOn("passport-new-pm"))
    return createStringError(
        "-passport-llvm-builder has no effect without llc's -enable-new-pm");
  for (const OptionInfo &O : getOptionTable())
    if (!(O.Traits & (OptionInfo::ChoosesManager | OptionInfo::LlcOnly)) &&
        compat::findGivenOption(O.Name))
      return createStringError("-" + O.Name +
                               " has no effect with -passport-llvm-builder");
  if (!getPlugins().empty() || !readVariable().empty())
    return createStringError(
        "-passport-llvm-builder takes no other plugin's passes, and no " +
        Twine(OptionsVariable));
  return Error::success();
}

static bool beforeCodeGen(Module &M, TargetMachine &TM, CodeGenFileType,
                          raw_pwrite_stream &) {
  if (compat::isSwitchedOn("passport-llvm-builder")) {
    check(checkLLVMsBuilder());
    compat::restoreNewPMFlag();
    return false;
  }
  const Setup *S = getSetup(&M, &TM);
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
  if (RunsPass || !S->Opts.Pipeline.Passes.empty())
    joinRunPass();
  return false;
}

static void joinHost() {
  [[maybe_unused]] static const bool Joined = [] {
    if (cl::getRegisteredOptions().count("passport-new-pm"))
      exitOnError(createStringError("two copies of libPassport.so are loaded; "
                                    "name the same one everywhere"));
    registerFlags();
    static const RegisterTargetPassConfigCallback Hook(joinPipeline);
    check(checkLoading());
    if (compat::findGivenOption("load"))
      check(stampLinkCache());
    return true;
  }();
}

/// A host that loads a plugin by -load calls nothing in it.
[[maybe_unused]] static const bool IsPlugin = [] {
  // The options answer first, as unwinding pages in LLVM's tables.
  bool IsNamed = compat::findGivenOption("load") ||
                 compat::findGivenOption("load-pass-plugin");
  if (!IsNamed && !compat::isCalledByLLVM())
    return false;
  joinHost();
  return true;
}();

bool passport::detail::addPlugin(const char *Name, const char *BuiltFor,
                                 RegisterFn Register) {
  joinHost();
  if (StringRef(BuiltFor) != PASSPORT_BUILT_FOR)
    exitOnError(createStringError("the plugin " + quote(Name) +
                                  " was built for LLVM " + BuiltFor +
                                  "; rebuild it for LLVM " PASSPORT_BUILT_FOR));
  getPlugins(Register);
  return true;
}

bool passport::detail::addLinkedPasses(RegisterFn Register) {
  getPlugins(Register);
  return true;
}

PassPluginLibraryInfo passport::detail::getPluginInfo(const char *Name) {
  if (!IsPlugin && compat::hidesItsLLVM())
    exitOnError(
        createStringError("this Passport is for LLVM " LLVM_VERSION_STRING
                          ", but the host hides an LLVM of its own; "
                          "use a clang, llc or lld of Passport's (Rust reaches "
                          "lld by -Clinker-plugin-lto)"));
  joinHost();
  return {LLVM_PLUGIN_API_VERSION, Name, PASSPORT_VERSION, reportDeferredCode,
          beforeCodeGen};
}

extern "C" PASSPORT_API PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return passport::detail::getPluginInfo("Passport");
}
