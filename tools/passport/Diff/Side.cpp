#include "Diff/Side.h"
#include "Support/Diagnostics.h"
#include "Support/Words.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

Side Side::forManager(const Llc &Compiler, Manager Under) {
  return {Under == Manager::New ? "new" : "legacy",
          ("under " + describe(Under)).str(), Compiler, Under};
}

Expected<Side> Side::forCommand(StringRef Label, StringRef Text,
                                ArrayRef<std::string> Flags) {
  Side S{Label.str(), ("on the " + Label).str()};
  std::vector<std::string> Words = splitCommandLine(Text);
  if (Words.empty() || Words.front().empty())
    return createStringError("--left and --right each take a command");
  ErrorOr<std::string> Program = sys::findProgramByName(Words.front());
  if (!Program)
    return createStringError("--" + Label + ": " + quote(Words.front()) +
                             " is not on the PATH");
  S.Command.assign(Words.begin(), Words.end());
  S.Command.front() = *Program;

  std::vector<std::string> Question = S.Command;
  Question.emplace_back("--version");
  Expected<Output> Said = execute(Question, /*Seconds=*/60);
  if (!Said)
    return Said.takeError();
  S.IsClang = StringRef(Said->Out).contains("clang version");
  if (!S.IsClang && !StringRef(Said->Out).contains("LLVM version"))
    return createStringError(
        "--" + Label + " takes a command of llc or clang, and " + quote(Text) +
        " says: " +
        (Said->Out.empty() ? Said->getHeadline()
                           : StringRef(Said->Out).split('\n').first.str()));
  append_range(S.Command, Flags);
  return S;
}

static std::vector<std::string> getWords(const Side &S, const Case &C,
                                         ArrayRef<std::string> Extra) {
  if (S.Compiler && !(S.IsStock && Extra.empty())) {
    // The user's flags come after the test's, and so win.
    Llc Own = *S.Compiler;
    Own.Flags.insert(Own.Flags.begin(), C.Flags.begin(), C.Flags.end());
    if (S.Under == Manager::New)
      Own.Flags.emplace_back("-passport-unaided");
    return Own.getCommand(S.Under, C.Input, Extra);
  }
  std::vector<std::string> Words =
      S.Compiler ? std::vector{S.Compiler->Tools + "/llc"} : S.Command;
  append_range(Words, C.Flags);
  for (const std::string &Option : Extra) {
    if (S.IsClang)
      Words.emplace_back("-mllvm");
    Words.push_back(Option);
  }
  if (S.Compiler)
    append_range(Words, S.Compiler->Flags);
  else if (S.IsClang)
    append_values(Words, "-S", "-fverbose-asm");
  else
    append_values(Words, "-filetype=asm", "-asm-verbose");
  append_values(Words, "-o", "-", "--", C.Input);
  return Words;
}

Expected<Output> Side::run(const Case &C, ArrayRef<std::string> Extra) const {
  Expected<Output> Result = execute(getWords(*this, C, Extra), C.Seconds);
  if (!Result)
    return Result;
  if (Result->TimedOut)
    return make_error<Breakdown>(true,
                                 Phrase + ": it did not end within " +
                                     std::to_string(C.Seconds) + " s",
                                 Result->Errors);
  if (Result->crashed())
    return make_error<Breakdown>(false, Phrase + ": " + Result->getHeadline(),
                                 Result->Errors);
  if (Result->Status)
    return createStringError(Phrase + ": " + Result->getHeadline());
  if (Compiler && !IsStock && !hasRun(Under, *Result))
    return createStringError(Phrase + ": llc compiled nothing");
  return Result;
}

bool Side::refuses(const Case &C) const {
  Error E = run(C).takeError();
  bool IsRefusal = E && !E.isA<Breakdown>();
  consumeError(std::move(E));
  return IsRefusal;
}
