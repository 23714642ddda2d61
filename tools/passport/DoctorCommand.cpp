// `passport doctor` tries both halves on this machine's LLVM.

#include "Compat/AnalysisLoan.h"
#include "Compat/Assumptions.h"
#include "Compat/PassArguments.h"
#include "Compat/Release.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Toolchain/Subcommand.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

#ifdef PASSPORT_HAS_ADVICE
#include "Compat/Allocator.h"
#include "Model/ModelFiles.h"
#include "llvm/ADT/StringExtras.h"
#endif

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runDoctor;
static Subcommand Command("doctor",
                          "Check this installation against its LLVM, as in: "
                          "passport doctor --llvm-bin=/usr/lib/llvm-22/bin",
                          runDoctor, Subcommand::IgnoresVariable);

constexpr StringLiteral Rebuild =
    "build Passport against this very LLVM. If it was, then this LLVM "
    "has changed what Passport relies on; see Compat in docs/architecture.md";

/// Functions that keep values across a call. With many the allocator has to
/// evict, and with few a dearer callee-saved register changes the code.
static std::string makeProbe() {
  std::string IR = "declare void @opaque()\n";
  for (unsigned Values : {2, 40}) {
    IR += formatv("define void @keep{0}(ptr %p, i1 %c) {{\n", Values);
    for (unsigned I = 0; I != Values; ++I)
      IR += formatv("%v{0} = load volatile i32, ptr %p\n", I);
    IR += "br i1 %c, label %call, label %end\n"
          "call:\ncall void @opaque()\nbr label %end\nend:\n";
    for (unsigned I = 0; I != Values; ++I)
      IR += formatv("store volatile i32 %v{0}, ptr %p\n", I);
    IR += "ret void\n}\n";
  }
  return IR;
}

namespace {

class Doctor {
public:
  explicit Doctor(CompileJob Llc) : Llc(std::move(Llc)) {
    Probe.write(makeProbe());
  }

  Status run();

private:
  /// Prints a line, and \p Remedy after a failure. True if it passed.
  bool report(const Twine &What, Error E, const Twine &Remedy);

  Expected<Output> runTool(StringRef Tool, ArrayRef<std::string> Words) const;
  bool findTool(StringRef Tool, StringRef Package);
  Error compare(Manager Under, ArrayRef<std::string> Stock,
                ArrayRef<std::string> Ours) const;
  void checkAdvice();
  Error checkHost(StringRef Tool, StringRef Host,
                  std::vector<std::string> Words) const;
  void chooseTarget();
  void checkLlc();

  CompileJob Llc;
  ScratchFile Probe{"ll"};
  unsigned Failures = 0;
};

} // namespace

bool Doctor::report(const Twine &What, Error E, const Twine &Remedy) {
  if (!E) {
    WithColor(outs(), raw_ostream::GREEN) << "ok      ";
    outs() << What << '\n';
    return true;
  }
  ++Failures;
  WithColor(outs(), raw_ostream::RED) << "FAILED  ";
  outs() << What << ": " << toString(std::move(E)) << "\n        To mend it, "
         << Remedy << ".\n";
  return false;
}

Expected<Output> Doctor::runTool(StringRef Tool,
                                 ArrayRef<std::string> Words) const {
  std::vector<std::string> Line = {Llc.Tools.getPath(Tool)};
  append_range(Line, Words);
  Expected<Output> Result = execute(Line);
  if (Result && Result->Status)
    return createStringError(Result->getHeadline());
  return Result;
}

bool Doctor::findTool(StringRef Tool, StringRef Package) {
  if (PASSPORT_LLVM_IS_BUILD_FOLDER && Tool != "llc" &&
      !sys::fs::exists(Llc.Tools.getPath(Tool))) {
    outs() << "note    this LLVM has no " << Tool
           << ", which only 'build', 'bench', 'corpus' and 'tune --run' need\n";
    return false;
  }
  auto Check = [&]() -> Error {
    Expected<Output> Said = runTool(Tool, {"--version"});
    if (!Said || StringRef(Said->Out).contains(" " LLVM_VERSION_STRING))
      return Said.takeError();
    return createStringError("it says " +
                             quote(StringRef(Said->Out).split('\n').first));
  };
  return report(
      Tool + " " LLVM_VERSION_STRING " is in " + quote(Llc.Tools.Folder),
      Check(),
      "install that release of " + Package + "-" + Twine(LLVM_VERSION_MAJOR) +
          ", name its folder with --llvm-bin, or rebuild Passport "
          "against the one that you have");
}

Error Doctor::compare(Manager Under, ArrayRef<std::string> Stock,
                      ArrayRef<std::string> Ours) const {
  CompileJob Job = Llc;
  Job.Input = Probe.getPath();
  Expected<Output> Got = Job.under(Under).with(Ours).run();
  if (!Got)
    return Got.takeError();
  // A feature that cannot work in this LLVM says why.
  if (StringRef Why =
          StringRef(Got->Errors).split("passport: warning: ").second;
      !Why.empty())
    return createStringError(Why.split('\n').first);
  Job.IsStock = true;
  Expected<Output> Wanted = Job.with(Stock).run();
  if (!Wanted || Got->Out == Wanted->Out)
    return Wanted.takeError();
  return createStringError("the code differs");
}

void Doctor::checkAdvice() {
#ifdef PASSPORT_HAS_ADVICE
  report("the score can be read", compat::checkRegAllocScore(), Rebuild);

  Model Costly;
  Costly.Targets = {"any"};
  Costly.CalleeSavedCosts = {64};
  ScratchFile File, Eviction, Priority;
  File.write(serialise(Costly));
  // The flag counts the entry block as 16384.
  report("a model sets the greedy allocator's cost",
         compare(Manager::Legacy, {"-regalloc-csr-first-time-cost=1048576"},
                 {"-regalloc-enable-advisor=release",
                  "-regalloc-model=" + File.getPath()}),
         Rebuild);

  Error E = compare(Manager::New, {},
                    {"-regalloc-enable-advisor=development",
                     "-regalloc-training-log=" + Eviction.getPath(),
                     "-regalloc-priority-training-log=" + Priority.getPath()});
  for (const ScratchFile *Log : {&Eviction, &Priority})
    if (!E && !StringRef(Log->read()).contains("{\"outcome\":0}"))
      E = createStringError("a log holds no decision");
  report("LLVM's ML advisors fill the training logs", std::move(E), Rebuild);
#endif
}

Error Doctor::checkHost(StringRef Tool, StringRef Host,
                        std::vector<std::string> Words) const {
  ScratchFile Made;
  append_range(Words, Llc.Tools.getLoadingFlags(Host));
  append_values(Words, "-mllvm", "-passport-new-pm", "-mllvm",
                "-passport-summary", "-o", Made.getPath());
  Expected<Output> Said = runTool(Tool, Words);
  if (!Said || StringRef(Said->Errors).contains("the new pass manager ran"))
    return Said.takeError();
  return createStringError("the plugin did not run");
}

/// A build for some other machine has no default target.
void Doctor::chooseTarget() {
  CompileJob Stock = Llc;
  Stock.IsStock = true;
  if (!errorToBool(Stock.run().takeError()))
    return;
  std::optional<Output> Said =
      expectedToOptional(runTool("llc", {"--version"}));
  StringRef First =
      getToken(Said ? StringRef(Said->Out).split("Registered Targets:").second
                    : "")
          .first;
  if (First.empty())
    return;
  outs() << "note    llc has no default target, so " << First << " is tried\n";
  Llc.Options.push_back("-march=" + First.str());
}

void Doctor::checkLlc() {
  chooseTarget();
  if (!report("llc loads the plugin", compare(Manager::Legacy, {}, {}),
              Rebuild))
    return;
  for (std::string Level : {"-O0", "-O2"})
    report("the new pass manager gives stock's code at " + Level,
           compare(Manager::New, Level, Level), Rebuild);
  checkAdvice();
}

Status Doctor::run() {
  outs() << "This Passport serves LLVM " LLVM_VERSION_STRING " in "
         << quote(PASSPORT_LLVM_PREFIX) << ", with " PASSPORT_LLVM_TRAITS ".\n";
  report("the command runs on LLVM " LLVM_VERSION_STRING,
         compat::checkRelease(), Rebuild);
  if (Failures == 0) {
    report("analyses can be lent", compat::checkLoans(), Rebuild);
    report("passes' arguments can be read", compat::checkPassArguments(),
           Rebuild);
  }
  if (!compat::HasCheckedPasses)
    outs()
        << "note    this LLVM's passes may have been edited, so the new pass "
           "manager leaves none out as idle\n";
  bool HasPlugin =
      report("the plugin is beside the command", checkFile(Llc.Tools.Passport),
             "install Passport again, and move its prefix only as a whole");
  if (findTool("llc", "llvm") && HasPlugin)
    checkLlc();

  constexpr StringLiteral Shared =
      "use one that is linked to LLVM's shared library";
  ScratchFile Bitcode("bc");
  bool HasClang = findTool("clang", "clang");
  if (HasClang && HasPlugin)
    report("clang loads the plugin",
           checkHost("clang", "clang", {"-O2", "-c", Probe.getPath()}), Shared);
  auto Link = [&]() -> Error {
    if (Error E = runTool("clang", {"-O2", "-flto=thin", "-c", Probe.getPath(),
                                    "-o", Bitcode.getPath()})
                      .takeError())
      return E;
    return checkHost("ld.lld", "lld", {"-shared", Bitcode.getPath()});
  };
  if (findTool("ld.lld", "lld") && HasClang && HasPlugin)
    report("lld loads the plugin", Link(), Shared);

  if (Failures)
    outs() << Failures << (Failures == 1 ? " check" : " checks") << " failed\n";
  else
    outs() << "All is well.\n";
  return Failures ? Found : Clean;
}

static Expected<Status> runDoctor(const CompileJob &Llc) {
  return Doctor(Llc).run();
}
