#include "Diff/Comparison.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Support/Words.h"
#include "Toolchain/Subcommand.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runDiff;
static Subcommand
    Command("diff",
            "Compare the code of both managers, of an old plugin, or of two "
            "compilers, as in: passport diff a.ll tests/ -- -O2",
            runDiff);
static CaseOptions Opts(Command);
static cl::opt<std::string>
    Reference("reference", cl::sub(Command), cl::value_desc("plugin|stock"),
              cl::desc("Compare with this plugin under the legacy manager, or "
                       "with LLVM alone"));
static cl::opt<std::string>
    ReferenceFlags("reference-flags", cl::sub(Command), cl::value_desc("flags"),
                   cl::desc("More of llc's flags, for the reference alone"));
static cl::opt<std::string>
    ReferenceBin("reference-bin", cl::sub(Command), cl::value_desc("folder"),
                 cl::desc("Where the reference's llc is, if it is another"));
static cl::opt<std::string>
    Left("left", cl::sub(Command), cl::value_desc("command"),
         cl::desc("Compare this llc or clang with that of --right"));
static cl::opt<std::string> Right("right", cl::sub(Command),
                                  cl::value_desc("command"),
                                  cl::desc("See --left"));
static cl::opt<bool> Reduce("reduce", cl::sub(Command),
                            cl::desc("Shrink each input that differs, to "
                                     "NAME.reduced.EXT in the current folder"));

// With these, the command is llvm-reduce's test, and exits 0 if they still
// part. Its candidate comes last, where the flags after -- would swallow it.
static cl::opt<std::string> PartsAt("parts-at", cl::Hidden, cl::sub(Command));
static cl::list<std::string> LlcFlags("llc-flag", cl::Hidden, cl::sub(Command));

static Error addCommands(const CompileJob &Llc, Comparison &How) {
  if (!Llc.Tools.Plugins.empty() || !Reference.empty() ||
      !ReferenceBin.empty() || !Opts.Passes.empty())
    return createStringError("--left and --right take no --plugin, --reference "
                             "or --pass; put flags in the commands");
  for (const cl::opt<std::string> *Given : {&Left, &Right}) {
    Expected<Side> S = Side::forCommand(Given->ArgStr, *Given, Llc.Options);
    if (!S)
      return S.takeError();
    if (S->Job.IsClang && Opts.Lit)
      return createStringError("--lit gives llc's flags, and --" +
                               Given->ArgStr + " is clang");
    How.Sides.push_back(std::move(*S));
  }
  return Error::success();
}

static Error addReference(CompileJob Llc, Comparison &How) {
  if (!ReferenceBin.empty())
    Llc.Tools.Folder = makeAbsolute(ReferenceBin);
  std::vector<std::string> Unknown;
  Expected<Side> S =
      makeReference(Llc, Reference, splitCommandLine(ReferenceFlags), Unknown);
  if (!S)
    return S.takeError();
  for (const std::string &Flag : Unknown)
    WithColor::note(errs(), "passport")
        << "the reference does not know " << quote(Flag)
        << ", and goes without\n";
  How.Sides.push_back(std::move(*S));
  return Error::success();
}

static Error addSides(const CompileJob &Llc, Comparison &How) {
  if (Left.getNumOccurrences() || Right.getNumOccurrences())
    return addCommands(Llc, How);
  if (Llc.hasOption("passes"))
    return createStringError("-passes runs under the new manager only; name "
                             "the passes with -run-pass");
  if (Reference.empty() && (Reference.getNumOccurrences() ||
                            !ReferenceFlags.empty() || !ReferenceBin.empty()))
    return createStringError("--reference takes a plugin, or 'stock'");
  if (Error E = Reference.empty() ? Error::success() : addReference(Llc, How))
    return E;
  for (Manager Under : {Manager::Legacy, Manager::New})
    How.Sides.push_back(Side::forManager(Llc, Under));
  How.Watched = Opts.getWatched(Llc, /*Otherwise=*/"");
  return Error::success();
}

static Error reduceCase(const CompileJob &Llc, const Side &First, const Case &C,
                        Verdict &V) {
  std::vector<std::string> Test = {
      Llc.Tools.Self, "diff", "--parts-at=" + textOf(V.Fields, "pass").str(),
      "--llvm-bin=" + Llc.Tools.Folder,
      "--timeout=" + std::to_string(C.Seconds)};
  for (const cl::opt<std::string> *Given :
       {&Reference, &ReferenceFlags, &ReferenceBin, &Left, &Right})
    if (!Given->empty())
      Test.push_back(("--" + Given->ArgStr + "=" + *Given).str());
  for (const std::string &Plugin : Llc.Tools.Plugins)
    Test.push_back("--plugin=" + Plugin);
  for (const std::string &Flag :
       concat<const std::string>(C.Flags, Llc.Options))
    Test.push_back("--llc-flag=" + Flag);

  Expected<std::string> Name =
      reduce(Llc.Tools.Folder, C, Test, First.Job.IsClang ? &First : nullptr);
  if (!Name)
    return Name.takeError();
  V.Details += "reduced to " + *Name + '\n';
  V.Fields["reduced"] = toJSONText(*Name);
  return Error::success();
}

static Expected<Status> runDiff(const CompileJob &Given) {
  CompileJob Llc = Given.with(LlcFlags);
  Comparison How;
  if (Error E = addSides(Llc, How))
    return E;
  Expected<std::vector<Case>> Cases = Opts.findCases(
      /*WithSources=*/all_of(How.Sides,
                             [](const Side &S) { return S.Job.IsClang; }));
  if (!Cases)
    return Cases.takeError();

  if (PartsAt.getNumOccurrences()) {
    How.WithTexts = false;
    Verdict V = How.judge(Cases->front());
    return V.Is == Verdict::Failed && textOf(V.Fields, "pass") == PartsAt
               ? Clean
               : Found;
  }

  Survey All(Opts, "equal", "different");
  All.run("comparing", *Cases, [&](size_t I) {
    const Case &C = (*Cases)[I];
    Verdict V = How.judge(C);
    if (Error E = Reduce && V.Is == Verdict::Failed
                      ? reduceCase(Llc, How.Sides.front(), C, V)
                      : Error::success()) {
      V.Details = C.getLabel() + ": " + V.Message + '\n' + V.Details;
      V.fail(std::move(E));
    }
    return V;
  });
  const unsigned *Counts = All.Counts;
  All.finish("passport-diff",
             Twine(Counts[Verdict::Passed]) + " equal, " +
                 Twine(Counts[Verdict::Failed]) + " different, " +
                 Twine(Counts[Verdict::Trouble]) + " not compared");

  if (Counts[Verdict::Skipped] == Cases->size())
    return createStringError(Twine(Opts.Lit ? "every line" : "every input") +
                             " was skipped, so nothing was compared");
  if (Counts[Verdict::Trouble])
    return Trouble;
  if (Counts[Verdict::Failed] || Counts[Verdict::Crash] ||
      Counts[Verdict::Hang])
    return Found;
  if (Error E = All.Watched.checkRan(Opts.Passes))
    return E;
  return Clean;
}
