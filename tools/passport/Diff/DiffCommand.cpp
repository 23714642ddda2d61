#include "Commands.h"
#include "Corpus/ModuleFiles.h"
#include "Diff/Divergence.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static cl::SubCommand
    Command("diff", "Compile under both managers, and name the pass where they "
                    "part, as in: passport diff a.ll tests/ -- -O2");
static cl::list<std::string>
    Paths(cl::Positional, cl::OneOrMore, cl::sub(Command),
          cl::desc("<files or folders> -- <llc flags>"));
static cl::opt<bool>
    Reduce("reduce", cl::sub(Command),
           cl::desc("Shrink each input that differs, to NAME.reduced.EXT in "
                    "the current folder"));

// With these, the command is llvm-reduce's test, and exits 0 if they still
// part.
static cl::opt<std::string> PartsAt("parts-at", cl::Hidden, cl::sub(Command));
static cl::list<std::string> LlcFlags("llc-flag", cl::Hidden, cl::sub(Command));

constexpr size_t MaxDiffLines = 40;

cl::SubCommand &passport::tool::getDiffCommand() { return Command; }

namespace {

struct Difference {
  Divergence Where;
  std::pair<std::string, std::string> Outputs;
};

} // namespace

/// All that llc writes, split DWARF included.
static Expected<std::string> compile(const Llc &Compiler, Manager Under,
                                     StringRef Input) {
  ScratchFile Dwarf;
  std::vector<std::string> Flags;
  if (Compiler.hasFlag("split-dwarf-output"))
    Flags.push_back("-split-dwarf-output=" + Dwarf.getPath());
  Expected<Output> Result = Compiler.run(Under, Input, Flags);
  if (!Result)
    return Result.takeError();
  if (Result->Out.empty())
    return createStringError(quote(Input) + ": llc wrote nothing to compare");
  return Result->Out + Dwarf.read();
}

/// Equal inputs cost two compiles: only a difference is worth tracing.
static Expected<std::optional<Difference>> compare(const Llc &Compiler,
                                                   StringRef Input) {
  std::string Legacy, New;
  if (Error E = compile(Compiler, Manager::Legacy, Input).moveInto(Legacy))
    return E;
  if (Error E = compile(Compiler, Manager::New, Input).moveInto(New))
    return E;
  if (Legacy == New)
    return std::nullopt;
  Expected<Divergence> Where = findDivergence(Compiler, Input);
  if (!Where)
    return Where.takeError();
  return Difference{std::move(*Where), {std::move(Legacy), std::move(New)}};
}

/// Never a file that is there already.
static std::string nameReduced(StringRef Input) {
  for (unsigned N = 1;; ++N) {
    std::string Name =
        (sys::path::stem(Input) + ".reduced" +
         (N == 1 ? "" : "." + std::to_string(N)) + sys::path::extension(Input))
            .str();
    if (!sys::fs::exists(Name))
      return Name;
  }
}

static Error explain(const Llc &Compiler, StringRef Input, Difference D) {
  outs() << Input << ": ";
  if (D.Where.Pass.empty()) {
    outs() << "the outputs differ, though no function does after any pass\n";
  } else {
    outs() << "the managers part at pass " << quote(D.Where.Pass)
           << ", in function " << quote(D.Where.Function) << '\n';
    if (Error E = showDivergence(Compiler, Input, D.Where).moveInto(D.Outputs))
      return E;
  }
  Expected<std::string> Text =
      diffTexts(D.Outputs.first, D.Outputs.second, MaxDiffLines);
  if (!Text)
    return Text.takeError();
  outs() << *Text;
  if (!Reduce)
    return Error::success();

  outs().flush();
  std::string Reduced = nameReduced(Input);
  if (Error E = reduce(Compiler, Input, D.Where.Pass, Reduced))
    return E;
  outs() << "reduced to " << Reduced << '\n';
  return Error::success();
}

static Expected<Status> diffOne(const Llc &Compiler, StringRef Input) {
  Expected<std::optional<Difference>> Result = compare(Compiler, Input);
  if (!Result)
    return Result.takeError();
  std::optional<Difference> &D = *Result;
  if (PartsAt.getNumOccurrences())
    return D && D->Where.Pass == PartsAt ? Clean : Found;
  if (!D)
    return Clean;
  if (Error E = explain(Compiler, Input, std::move(*D)))
    return E;
  return Found;
}

Expected<Status> passport::tool::runDiff(const Llc &Given) {
  Llc Compiler = Given;
  append_range(Compiler.Flags, LlcFlags);
  if (Compiler.hasFlag("passes"))
    return createStringError("-passes runs under the new manager only; name "
                             "the passes with -run-pass");
  Expected<std::vector<std::string>> Inputs = findInputs(Paths);
  if (!Inputs)
    return Inputs.takeError();

  unsigned Counts[Trouble + 1] = {};
  for (const std::string &Input : *Inputs) {
    Expected<Status> Result = diffOne(Compiler, Input);
    ++Counts[Result ? *Result : Trouble];
    if (!Result)
      printError(Result.takeError());
    outs().flush();
  }
  outs() << Counts[Clean] << " equal, " << Counts[Found] << " different, "
         << Counts[Trouble] << " not compared\n";
  return Counts[Trouble] ? Trouble : Status(Counts[Found] != 0);
}
