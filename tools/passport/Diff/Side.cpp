#include "Diff/Side.h"
#include "Support/Diagnostics.h"
#include "Support/Words.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

Side Side::forManager(const CompileJob &Llc, Manager Under) {
  Side S{Under == Manager::New ? "new" : "legacy", Llc.under(Under)};
  S.Job.Label = ("under " + describe(Under)).str();
  if (Under == Manager::New)
    S.Job.Options.emplace_back("-passport-unaided");
  return S;
}

Expected<Side> Side::forCommand(StringRef Label, StringRef Text,
                                ArrayRef<std::string> Flags) {
  std::vector<std::string> Words = splitCommandLine(Text);
  if (Words.empty() || Words.front().empty())
    return createStringError("--left and --right each take a command");
  ErrorOr<std::string> Program = sys::findProgramByName(Words.front());
  if (!Program)
    return createStringError("--" + Label + ": " + quote(Words.front()) +
                             " is not on the PATH");
  CompileJob Job;
  Job.Program = Words.front() = *Program;
  Job.Flags.assign(Words.begin() + 1, Words.end());
  Words.emplace_back("--version");
  Expected<Output> Said = execute(Words, /*Seconds=*/60);
  if (!Said)
    return Said.takeError();
  Job.IsClang = StringRef(Said->Out).contains("clang version");
  if (!Job.IsClang && !StringRef(Said->Out).contains("LLVM version"))
    return createStringError(
        "--" + Label + " takes a command of llc or clang, and " + quote(Text) +
        " says: " +
        (Said->Out.empty() ? Said->getHeadline()
                           : StringRef(Said->Out).split('\n').first.str()));
  append_range(Job.Flags, Flags);
  if (Job.IsClang)
    append_values(Job.Flags, "-S", "-fverbose-asm");
  else
    Job.Options = {"-asm-verbose"};
  Job.IsStock = true;
  Job.Label = ("on the " + Label).str();
  return Side{Label.str(), Job.writing("asm", "-")};
}

Expected<Output> Side::run(const Case &C, ArrayRef<std::string> Extra) const {
  CompileJob Own = Job.with(Extra);
  append_range(Own.Flags, C.Flags);
  Own.Input = C.Input;
  Own.Seconds = C.Seconds;
  Own.IsStock &= isCommand() || Extra.empty();
  return Own.run();
}

bool Side::refuses(const Case &C) const {
  bool IsRefusal = false;
  consumeError(handleErrors(run(C).takeError(), [&](const CompileError &E) {
    IsRefusal = E.Is == CompileError::Refusal;
  }));
  return IsRefusal;
}
