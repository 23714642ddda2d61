#include "Bench/Programs.h"
#include "Bench/Meters.h"
#include "Process/Clang.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <chrono>
#include <random>

using namespace llvm;
using namespace passport;
using namespace passport::bench;

static Error explain(const Twine &Doing, Error E) {
  return E ? createStringError(Doing + ": " + toString(std::move(E)))
           : Error::success();
}

/// Compiles each source to a file that ends in \p Suffix.
static Expected<std::vector<std::string>>
compileSources(const Workload &W, ArrayRef<std::string> Extra, StringRef Suffix,
               StringRef Tools, const WorkFolder &Work) {
  std::vector<std::string> Files;
  for (auto [I, Source] : enumerate(W.Sources)) {
    std::vector<std::string> Arguments = {"-O2", "-fPIE", "-c"};
    append_range(Arguments, W.CompileFlags);
    append_range(Arguments, Extra);
    Files.push_back(Work.getPath(W.Name + "." + Twine(I) + Suffix));
    append_values(Arguments, "-o", Files.back(), Source);
    if (Error E =
            Clang{Tools.str() + "/clang", W.Folder}.run(Arguments).takeError())
      return E;
  }
  return Files;
}

Error bench::link(const Workload &W, ArrayRef<std::string> Objects,
                  StringRef Program, StringRef Tools) {
  bool IsC = all_of(W.Sources, [](StringRef Source) {
    return sys::path::extension(Source) == ".c";
  });
  std::vector<std::string> Arguments = Objects;
  append_range(Arguments, W.LinkFlags);
  // Valgrind gives up on debug information that is newer than itself.
  append_values(Arguments, "-Wl,--strip-debug", "-o", Program.str());
  Clang Driver{Tools.str() + (IsC ? "/clang" : "/clang++"), W.Folder};
  return explain("linking", Driver.run(Arguments).takeError());
}

static Expected<std::string> makeProfile(const Workload &W, StringRef Tools,
                                         const WorkFolder &Work) {
  if (!W.ProfileArguments)
    return createStringError("it has no profile_arguments");
  std::string Program = Work.getPath(W.Name + ".instrumented"),

              Profile = Work.getPath(W.Name + ".profdata");
  Expected<std::vector<std::string>> Inputs =
      compileSources(W, {"-fprofile-generate"}, ".instrumented.o", Tools, Work);
  if (!Inputs)
    return Inputs.takeError();
  Inputs->emplace_back("-fprofile-generate");
  if (Error E = link(W, *Inputs, Program, Tools))
    return E;

  // The name of a kept folder might hold a pattern.
  ScratchFile Raw("profraw");
  std::vector<std::string> Command = enter(W.Folder);
  append_values(Command, "LLVM_PROFILE_FILE=" + makeAbsolute(Raw.getPath()),
                Program);
  append_range(Command, *W.ProfileArguments);
  if (Error E = succeed(Command).takeError())
    return explain("the profiling run", std::move(E));
  if (Error E = succeed({Tools.str() + "/llvm-profdata", "merge", "-o", Profile,
                         Raw.getPath()})
                    .takeError())
    return E;
  return Profile;
}

Expected<std::vector<Unit>> bench::makeBitcode(const Workload &W, bool Profiled,
                                               StringRef Tools,
                                               const WorkFolder &Work) {
  std::vector<std::string> Extra = {"-emit-llvm"};
  if (Profiled) {
    Expected<std::string> Profile = makeProfile(W, Tools, Work);
    if (!Profile)
      return Profile.takeError();
    Extra.push_back("-fprofile-use=" + *Profile);
  }
  Expected<std::vector<std::string>> Files =
      compileSources(W, Extra, ".bc", Tools, Work);
  if (!Files)
    return Files.takeError();
  std::vector<Unit> Units;
  for (auto [Source, File] : zip(W.Sources, *Files))
    Units.push_back({W.Name + "/" + Source, W.Name, File});
  return Units;
}

namespace {

struct TimedOutput : Output {
  double Seconds = 0;
};

} // namespace

static Expected<TimedOutput> run(const Workload &W, const Ran &Of,
                                 unsigned Seconds = 0) {
  std::vector<std::string> Command = enter(W.Folder);

  Command.push_back(Of.Program);
  append_range(Command, W.Arguments);
  auto Start = std::chrono::steady_clock::now();
  Expected<Output> Result = execute(Command, Seconds);
  std::chrono::duration<double> Taken =
      std::chrono::steady_clock::now() - Start;
  if (!Result)
    return Result.takeError();
  return TimedOutput{std::move(*Result), Taken.count()};
}

static std::string findMismatch(const Output &Got, StringRef Wanted) {
  if (Got.Status)
    return Got.TimedOut ? "it did not end" : describeFailure(Got);
  if (Got.Out == Wanted)
    return "";
  auto Same = mismatch(Wanted, Got.Out);
  return "its output differs from stock's at line " +
         itostr(1 + std::count(Wanted.begin(), Same.first, '\n'));
}

static Error refuseUnrepeatable() {
  return createStringError("stock's program does not print the same each time");
}

Error bench::checkOutputs(const Workload &W, ArrayRef<Ran *> Programs) {
  Ran &Stock = *Programs.front();
  Expected<TimedOutput> First = run(W, Stock);
  if (!First)
    return First.takeError();
  if (First->Status)
    return createStringError("stock's program: " + describeFailure(*First));
  if (First->Out.empty())
    return createStringError("it prints nothing, so it cannot be checked");
  Stock.Printed = First->Out;

  // A miscompiled program may never end.
  unsigned Limit = 10 + unsigned(20 * First->Seconds);
  for (Ran *Each : Programs) {
    Expected<TimedOutput> Got = run(W, *Each, Limit);
    if (!Got)
      return Got.takeError();
    Each->Mismatch = findMismatch(*Got, Stock.Printed);
    if (!Stock.Mismatch.empty())
      return refuseUnrepeatable();
  }
  return Error::success();
}

Error bench::countExecuted(const Workload &W, Ran &Result) {
  if (!Result.Mismatch.empty())
    return Error::success();
  std::vector<std::string> Command = {Result.Program};
  append_range(Command, W.Arguments);
  return count(Command, /*WithAccesses=*/true, W.Folder)
      .moveInto(Result.Executed);
}

Error bench::timeRound(const Workload &W, ArrayRef<Ran *> Programs,
                       unsigned Round) {
  const Ran &Stock = *Programs.front();
  SmallVector<Ran *> Order(Programs);
  llvm::shuffle(Order.begin(), Order.end(), std::mt19937(Round));
  for (Ran *Each : Order) {
    if (!Each->Mismatch.empty())
      continue;
    Expected<TimedOutput> Got = run(W, *Each);
    if (!Got)
      return Got.takeError();
    Each->Seconds.push_back(Got->Seconds);
    Each->Mismatch = findMismatch(*Got, Stock.Printed);
    if (!Each->Mismatch.empty()) {
      Each->Executed = {};
      Each->Seconds.clear();
    }
  }
  return Stock.Mismatch.empty() ? Error::success() : refuseUnrepeatable();
}
