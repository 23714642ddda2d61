#include "Diff/Comparison.h"
#include "Diff/Assembly.h"
#include "Diff/Difference.h"
#include "Diff/TextDiff.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Support/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

constexpr size_t MaxNames = 10;
/// How often a side is run to learn whether its own output varies.
constexpr unsigned Reruns = 24;

/// MIR shows metadata that has no number by its address, as in "<0x5570a6c0>".
static std::string numberAddresses(StringRef Text) {
  std::string Result;
  StringMap<size_t> Numbers;
  for (size_t At; (At = Text.find(" <0x")) != StringRef::npos;) {
    StringRef Address = Text.substr(At + 4).take_while(isHexDigit);
    Result += Text.take_front(At + 4);
    Result += std::to_string(
        Numbers.try_emplace(Address, Numbers.size()).first->second);
    Text = Text.substr(At + 4 + Address.size());
  }
  return Result + Text.str();
}

/// The warnings and remarks, which are part of what a pass does.
static std::string listDiagnostics(StringRef Errors) {
  std::string Lines;
  for (StringRef Line : split(Errors, '\n'))
    if ((Line.contains("warning: ") || Line.contains("remark: ")) &&
        !Line.starts_with("passport: "))
      Lines += Line.str() + '\n';
  return Lines;
}

namespace {
struct Compiled {
  /// All that the compiler writes, split DWARF included.
  std::string Code;
  std::string Diagnostics;
};
} // namespace

static Expected<Compiled> compile(Side On, const Case &C,
                                  ArrayRef<std::string> Extra) {
  ScratchFile Dwarf, Remarks;
  if (On.Job.hasOption("split-dwarf-output"))
    On.Job.Options.push_back("-split-dwarf-output=" + Dwarf.getPath());
  if (On.Job.hasOption("pass-remarks-output"))
    On.Job.Options.push_back("-pass-remarks-output=" + Remarks.getPath());
  Expected<Output> Result = On.run(C, Extra);
  if (!Result)
    return Result.takeError();
  StringRef Code = Result->Out;
  if (Code.empty())
    return createStringError("the compiler wrote nothing to compare");
  if (On.Job.IsClang && Code.starts_with("; ModuleID"))
    return createStringError(On.Job.Label +
                             ": clang wrote IR and generated no code; leave "
                             "out -flto and -emit-llvm");
  // Two compilers word theirs in their own ways.
  return Compiled{
      Code.starts_with("--- |") ? numberAddresses(Code)
                                : Result->Out + Dwarf.read(),
      On.isCommand() ? "" : listDiagnostics(Result->Errors) + Remarks.read()};
}

static std::string describe(const Side &Left, const Side &Right,
                            const Difference &D) {
  std::string Who = "the managers";
  if (Left.isCommand())
    Who = "the two sides";
  else if (Left.Label == "reference")
    Who = "the reference and the port " + Right.Job.Label;

  std::string Names;
  ListSeparator Comma;
  for (const std::string &Name : ArrayRef(D.Functions).take_front(MaxNames))
    Names += StringRef(Comma).str() + quote(Name);
  if (D.Functions.size() > MaxNames)
    Names += " and " + std::to_string(D.Functions.size() - MaxNames) + " more";

  if (D.Functions.empty())
    return !Left.isCommand()
               ? "the outputs differ, though no function does after any pass"
               : "the outputs differ outside the functions' code";
  if (D.Pass.empty())
    return Who + " differ in " + countOf(D.Functions.size(), "function") +
           ", at a pass that cannot be named: " + Names;
  std::string Text = Who + " part at pass " + quote(D.Pass);
  if (!D.RightPass.empty())
    Text += " against " + quote(D.RightPass);
  Text += ", in function " + quote(D.Functions.front());
  if (D.Functions.size() > 1)
    Text += "; " + std::to_string(D.Functions.size()) +
            " functions differ: " + Names;
  return Text;
}

/// Leaves \p V as it is if the difference is none of the code's.
static Error explainCode(const Side &Left, StringRef LeftCode,
                         const Side &Right, StringRef RightCode, const Case &C,
                         bool WithTexts, Verdict &V) {
  std::optional<Difference> D;
  if (Left.isCommand())
    D = explainByAssembly(Left, LeftCode, Right, RightCode, C);
  else if (Error E = explainByTraces(Left, Right, C, WithTexts).moveInto(D))
    return E;
  if (!D)
    return Error::success();
  // Some of LLVM's printers list things in the order of their addresses.
  bool Varies = false;
  for (unsigned Run = 0; Run != Reruns && D->Functions.empty(); ++Run) {
    Expected<Compiled> Again = compile(Left, C, {});
    if (!Again || Again->Code == RightCode)
      return Again.takeError();
    Varies |= Again->Code != LeftCode;
  }
  if (Varies)
    return createStringError(Left.Job.Label +
                             ": the output differs from run to run");
  V.Is = Verdict::Failed;
  V.Message = describe(Left, Right, *D);
  V.Fields = json::Object{
      {"sides", json::Array{Left.Label, Right.Label}},
      {"pass", toJSONText(D->Pass)},
      {"functions", json::Array(map_range(D->Functions, toJSONText))}};
  if (!WithTexts)
    return Error::success();
  bool HasTexts = D->LeftText != D->RightText;
  if (Error E = diffTexts(Left.Label, HasTexts ? D->LeftText : LeftCode,
                          Right.Label, HasTexts ? D->RightText : RightCode)
                    .moveInto(V.Details))
    return E;
  V.Fields["diff"] = toJSONText(V.Details);
  return Error::success();
}

static Error explainDiagnostics(const Side &Left, StringRef LeftText,
                                const Side &Right, StringRef RightText,
                                Verdict &V) {
  V.Is = Verdict::Failed;
  V.Message = "the code is the same, but the warnings or remarks differ";
  if (Error E = diffTexts(Left.Label, LeftText, Right.Label, RightText)
                    .moveInto(V.Details))
    return E;
  V.Fields = json::Object{{"sides", json::Array{Left.Label, Right.Label}},
                          {"pass", ""},
                          {"functions", json::Array()},
                          {"diff", toJSONText(V.Details)}};
  return Error::success();
}

/// Where the legacy pass runs under both managers, nothing is learned of its
/// twin.
static Error checkTwinsRan(const ScratchFile &PlanFile,
                           const Activity &Watched) {
  Expected<json::Object> Plan = PlanFile.readLastRecord();
  if (!Plan)
    return Plan.takeError();
  for (const json::Value &Step : *Plan->getArray("steps")) {
    const json::Object &S = *Step.getAsObject();
    std::string Name = textOf(S, "name").str();
    if (Watched.Passes.count(Name) && S.getBoolean("has_twin") == true &&
        textOf(S, "side") == "adapted" &&
        !textOf(S, "reason").starts_with("-passport-legacy"))
      return createStringError("the twin of " + quote(Name) +
                               " did not run, as " + textOf(S, "reason") +
                               "; give -passport-native=" + Name + " after --");
  }
  return Error::success();
}

Verdict Comparison::judge(const Case &C) const {
  Verdict V;
  Compiled First;
  bool AsksTwins =
      !Watched.empty() && !is_contained(split(Watched, ','), "all");
  for (auto [I, On] : enumerate(Sides)) {
    // Counting adds passes, so the new manager's compilation is left without.
    bool Counts = On.Label == "legacy", Plans = On.Label == "new" && AsksTwins;
    ScratchFile Report;
    std::vector<std::string> Extra;
    if (Counts)
      Extra = Activity::getFlags(Watched, Report);
    else if (Plans)
      Extra = {"-passport-plan=" + Report.getPath()};
    Compiled Own;
    if (Error E = compile(On, C, Extra).moveInto(Own)) {
      V.fail(std::move(E),
             /*MaySkip=*/C.Line && I == 0 &&
                 all_of(Sides, [&](const Side &S) { return S.refuses(C); }));
      return V;
    }
    Error E = Counts ? V.Watched.read(Report) : Error::success();
    if (!E && I && Own.Code != First.Code)
      E = explainCode(Sides.front(), First.Code, On, Own.Code, C, WithTexts, V);
    else if (!E && I && Own.Diagnostics != First.Diagnostics)
      E = explainDiagnostics(Sides.front(), First.Diagnostics, On,
                             Own.Diagnostics, V);
    else if (!E && Plans)
      E = checkTwinsRan(Report, V.Watched);
    if (E)
      V.fail(std::move(E));
    if (V.Is != Verdict::Passed)
      return V;
    if (I == 0)
      First = std::move(Own);
  }
  if (Sides.front().isCommand() ? !Assembly::hasCode(First.Code)
                                : V.Watched.isVacuous()) {
    V.Is = Verdict::Skipped;
    V.Message = "it defines no function";
  }
  return V;
}

Expected<Side>
passport::tool::makeReference(const CompileJob &Llc, StringRef Plugin,
                              ArrayRef<std::string> Extra,
                              std::vector<std::string> &Unknown) {
  Side S{"reference", Llc};
  CompileJob &Own = S.Job;
  Own.Label = "with the reference";
  Own.IsStock = Plugin == "stock";
  Own.Tools.Plugins.clear();
  if (!Own.IsStock) {
    if (Error E = checkFile(Plugin))
      return E;
    Own.Tools.Plugins.push_back(makeAbsolute(Plugin));
    Own.Under = Manager::Legacy;
  }
  // The reference is the legacy manager's code, and has no other plugin.
  erase_if(Own.Options, [](StringRef Flag) {
    return Flag.starts_with('-') && Flag.contains('=') &&
           is_contained({"load", "load-pass-plugin"}, getOptionName(Flag));
  });
  erase_if(Own.Options, [&](StringRef Flag) {
    return Own.IsStock && Flag.starts_with('-') &&
           hasTrait(Flag,
                    OptionInfo::ChoosesManager | OptionInfo::PlacesPasses);
  });

  // Only llc knows which flags were the new plugin's. It names all of them.
  CompileJob Question = Own.under(Manager::Legacy);
  Question.IsStock = false;
  Expected<Output> Said = execute(Question.getCommand(), /*Seconds=*/60);
  if (!Said)
    return Said.takeError();
  erase_if(Own.Options, [&](const std::string &Flag) {
    if (!StringRef(Said->Errors)
             .contains("Unknown command line argument '" + Flag + "'"))
      return false;
    Unknown.push_back(Flag);
    return true;
  });
  append_range(Own.Options, Extra);
  return S;
}
