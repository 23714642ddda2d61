#include "Diff/Divergence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

namespace {

struct History {
  std::string Name;
  std::vector<int64_t> Passes, Prints;
};

struct Trace {
  std::vector<std::string> Passes;
  std::vector<History> Functions;
  std::string Shown;
};

// NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace): found by ADL.
bool fromJSON(const json::Value &Value, History &Out, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return Fields && Fields.map("name", Out.Name) &&
         Fields.map("passes", Out.Passes) && Fields.map("prints", Out.Prints);
}

} // namespace

static Error trace(const Llc &Compiler, Manager Under, StringRef Input,
                   StringRef Show, Trace &Out) {
  ScratchFile File;
  std::vector<std::string> Flags = {"-passport-trace=" + File.getPath()};
  if (!Show.empty())
    Flags.push_back("-passport-trace-show=" + Show.str());
  if (Error E = Compiler.run(Under, Input, Flags).takeError())
    return E;
  Expected<json::Object> Last = File.readLastRecord();
  if (!Last)
    return Last.takeError();
  json::Value Record = std::move(*Last);
  json::Path::Root Root;
  json::ObjectMapper Fields(Record, Root);
  if (Fields.map("passes", Out.Passes) &&
      Fields.map("functions", Out.Functions) && Fields.map("shown", Out.Shown))
    return Error::success();
  return Root.getError();
}

static Expected<std::pair<Trace, Trace>>
traceBoth(const Llc &Compiler, StringRef Input, StringRef Show) {
  std::pair<Trace, Trace> Both;
  if (Error E = trace(Compiler, Manager::Legacy, Input, Show, Both.first))
    return E;
  if (Error E = trace(Compiler, Manager::New, Input, Show, Both.second))
    return E;
  return Both;
}

/// Where the last run of differences starts, and whether it lasts to the end. A
/// difference that later passes undo is not what changed the output.
static std::optional<std::pair<size_t, bool>> lastRun(const History &Legacy,
                                                      const History &New) {
  auto Differs = [&](size_t I) {
    return I >= New.Prints.size() || Legacy.Prints[I] != New.Prints[I];
  };
  size_t End = Legacy.Prints.size();
  while (End && !Differs(End - 1))
    --End;
  if (!End)
    return std::nullopt;
  size_t Start = End;
  while (Start && Differs(Start - 1))
    --Start;
  return std::pair(Start, End == Legacy.Prints.size());
}

Expected<Divergence> passport::tool::findDivergence(const Llc &Compiler,
                                                    StringRef Input) {
  Expected<std::pair<Trace, Trace>> Both = traceBoth(Compiler, Input, "");
  if (!Both)
    return Both.takeError();
  const auto &[Legacy, New] = *Both;
  StringMap<const History *> InNew;
  for (const History &Of : New.Functions)
    InNew[Of.Name] = &Of;

  // Lasting differences first, then the earliest pass, then the first function.
  Divergence Where;
  std::optional<std::pair<bool, int64_t>> Best;
  const History Absent;
  for (const History &Of : Legacy.Functions) {
    const History *Other = InNew.lookup(Of.Name);
    auto Run = lastRun(Of, Other ? *Other : Absent);
    if (!Run)
      continue;
    std::pair Rank(!Run->second, Of.Passes[Run->first]);
    if (Best && *Best <= Rank)
      continue;
    Best = Rank;
    Where = {Legacy.Passes[Rank.second], Of.Name,
             std::to_string(Rank.second) + ":" + Of.Name};
  }
  return Where;
}

Expected<std::pair<std::string, std::string>>
passport::tool::showDivergence(const Llc &Compiler, StringRef Input,
                               const Divergence &Where) {
  Expected<std::pair<Trace, Trace>> Both =
      traceBoth(Compiler, Input, Where.Point);
  if (!Both)
    return Both.takeError();
  return std::pair(std::move(Both->first.Shown), std::move(Both->second.Shown));
}

Expected<std::string> passport::tool::diffTexts(StringRef Legacy, StringRef New,
                                                size_t MaxLines) {
  ErrorOr<std::string> Diff = sys::findProgramByName("diff");
  if (!Diff)
    return createStringError("cannot find diff on the PATH");
  ScratchFile Left, Right;
  Left.write(Legacy);
  Right.write(New);
  Expected<Output> Result =
      execute({*Diff, "-U2", "--label=legacy", "--label=new", Left.getPath(),
               Right.getPath()});
  if (!Result)
    return Result.takeError();
  SmallVector<StringRef> Lines;
  StringRef(Result->Out).rtrim('\n').split(Lines, '\n');
  std::string Text = join(ArrayRef(Lines).take_front(MaxLines), "\n") + "\n";
  if (Lines.size() > MaxLines)
    Text +=
        "... and " + std::to_string(Lines.size() - MaxLines) + " more lines\n";
  return Text;
}
