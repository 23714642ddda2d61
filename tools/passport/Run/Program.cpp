#include "Run/Program.h"
#include "Run/Meters.h"
#include "Support/Assert.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include <chrono>

using namespace llvm;
using namespace passport;

Configuration Configuration::replaying(StringRef TuningFile) {
  return {"tuned",
          {"-passport-tuning=" + makeAbsolute(TuningFile)},
          /*NeedsPlugin=*/true};
}

CompileJob Configuration::apply(const CompileJob &Job) const {
  CompileJob Own = Job.with(Options);
  Own.IsStock =
      !NeedsPlugin && !NewPM && Job.Tools.Plugins.empty() &&
      none_of(Job.Options, [](StringRef Word) {
        return findOption(Word) && !hasTrait(Word, OptionInfo::Advises);
      });
  return NewPM ? Own.with({"-passport-new-pm"}) : Own;
}

std::string Program::getObject(size_t Module, unsigned Number) const {
  return Work->getPath(Name + "." + Twine(Module) + "." + Twine(Number) + ".o");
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

Expected<ProgramRun> Program::run(unsigned Number, Purpose For,
                                  unsigned Layout) {
  PASSPORT_ASSERT((Limit || !Number) && "stock's output is the reference");
  Expected<std::vector<std::string>> Command = launch(Number, Layout);
  if (!Command)
    return Command.takeError();
  std::vector<std::string> Words = enter(Folder);
  append_range(Words, *Command);
  ProgramRun Run;
  auto Start = std::chrono::steady_clock::now();
  if (Error E = For == Purpose::Count
                    ? countRun(*Command, Detail::Accesses, Folder, Limit)
                          .moveInto<CountedRun>(Run)
                    : execute(Words, For == Purpose::Time ? 0 : Limit)
                          .moveInto<Output>(Run))
    return E;
  Run.Seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
          .count();

  if (!Limit) {
    if (Run.Status)
      return createStringError("stock's program: " + describeFailure(Run));
    Printed = Run.Out;
    // A miscompiled program may never end.
    Limit = 15 + unsigned(20 * Run.Seconds);
  }
  Run.Mismatch = findMismatch(Run, Printed);
  if (Number || Run.Mismatch.empty())
    return Run;
  if (Run.Status)
    return createStringError(
        "stock's program fails when it is run again: " + Run.Mismatch +
        "; the run must remove what an earlier one left");
  return createStringError(
      "stock's program does not print the same each time, so no other build "
      "could be checked; filter out what varies, such as times");
}
