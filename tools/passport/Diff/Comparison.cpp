#include "Diff/Comparison.h"
#include "Diff/Difference.h"
#include "Diff/TextDiff.h"
#include "Plugin/OptionTable.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

constexpr size_t MaxNames = 10;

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

/// All that the compiler writes, split DWARF included.
static Expected<std::string> compile(Side On, const Case &C,
                                     ArrayRef<std::string> Extra) {
  ScratchFile Dwarf;
  if (On.Compiler && On.Compiler->hasFlag("split-dwarf-output"))
    On.Compiler->Flags.push_back("-split-dwarf-output=" + Dwarf.getPath());
  Expected<Output> Result = On.run(C, Extra);
  if (!Result)
    return Result.takeError();
  if (Result->Out.empty())
    return createStringError("the compiler wrote nothing to compare");
  if (StringRef(Result->Out).starts_with("--- |"))
    return numberAddresses(Result->Out);
  return Result->Out + Dwarf.read();
}

static std::string describe(const Side &Left, const Side &Right,
                            const Difference &D) {
  std::string Who = "the managers";
  if (!Left.Compiler)
    Who = "the two sides";
  else if (Left.Label == "reference")
    Who = "the reference and the port " + Right.Phrase;

  std::string Names;
  ListSeparator Comma;
  for (const std::string &Name : ArrayRef(D.Functions).take_front(MaxNames))
    Names += StringRef(Comma).str() + quote(Name);
  if (D.Functions.size() > MaxNames)
    Names += " and " + std::to_string(D.Functions.size() - MaxNames) + " more";

  if (D.Functions.empty())
    return Left.Compiler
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
static Error explain(const Side &Left, StringRef LeftCode, const Side &Right,
                     StringRef RightCode, const Case &C, bool WithTexts,
                     Verdict &V) {
  std::optional<Difference> D;
  if (!Left.Compiler)
    D = explainByAssembly(Left, LeftCode, Right, RightCode, C);
  else if (Error E = explainByTraces(Left, Right, C, WithTexts).moveInto(D))
    return E;
  if (!D)
    return Error::success();
  if (D->Functions.empty()) {
    Expected<std::string> Again = compile(Left, C, {});
    if (!Again)
      return Again.takeError();
    if (*Again != LeftCode) {
      V.fail(createStringError(Left.Phrase +
                               ": the output differs from run to run"),
             C, /*IsFirst=*/true);
      return Error::success();
    }
  }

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

Verdict Comparison::judge(const Case &C) const {
  Verdict V;
  std::string First;
  for (auto [I, On] : enumerate(Sides)) {
    // Counting adds passes, so the new manager's compilation is left without.
    bool Counts = On.Label == "legacy" && !Watched.empty();
    ScratchFile Counted;
    std::string Code;
    Error E = compile(On, C, Activity::getFlags(Counts ? Watched : "", Counted))
                  .moveInto(Code);
    if (!E && Counts)
      E = V.Watched.read(Counted);
    if (!E && I && Code != First)
      E = explain(Sides.front(), First, On, Code, C, WithTexts, V);
    if (E)
      V.fail(std::move(E), C, /*IsFirst=*/I == 0);
    if (V.Is != Verdict::Passed)
      break;
    if (I == 0)
      First = std::move(Code);
  }
  return V;
}

Expected<Side>
passport::tool::makeReference(const Llc &Compiler, StringRef Plugin,
                              ArrayRef<std::string> Extra,
                              std::vector<std::string> &Unknown) {
  Side S{"reference", "with the reference", Compiler};
  S.IsStock = Plugin == "stock";
  Llc &Own = *S.Compiler;
  Own.Plugins.clear();
  if (!S.IsStock) {
    if (Error E = checkFile(Plugin))
      return E;
    Own.Plugins.push_back(makeAbsolute(Plugin));
  }
  // The reference is the legacy manager's code, and has no other plugin.
  erase_if(Own.Flags, [](StringRef Flag) {
    return Flag.starts_with('-') && Flag.contains('=') &&
           is_contained({"load", "load-pass-plugin"}, getOptionName(Flag));
  });
  erase_if(Own.Flags, [&](StringRef Flag) {
    return S.IsStock && Flag.starts_with('-') &&
           hasTrait(Flag,
                    OptionInfo::ChoosesManager | OptionInfo::PlacesPasses);
  });

  // Only llc knows which flags were the new plugin's. It names all of them.
  Expected<Output> Said =
      execute(Own.getCommand(Manager::Legacy, "", {}), /*Seconds=*/60);
  if (!Said)
    return Said.takeError();
  erase_if(Own.Flags, [&](const std::string &Flag) {
    if (!StringRef(Said->Errors)
             .contains("Unknown command line argument '" + Flag + "'"))
      return false;
    Unknown.push_back(Flag);
    return true;
  });
  append_range(Own.Flags, Extra);
  return S;
}
