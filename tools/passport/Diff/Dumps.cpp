// Explains a difference between compilers that do not have Passport.

#include "Diff/Assembly.h"
#include "Diff/Difference.h"
#include "Diff/Divergence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <map>

using namespace llvm;
using namespace passport;
using namespace passport::tool;

/// The pass in a line such as "# *** IR Dump After Name (name) ***:", or "; ***
/// IR Dump After NamePass on f ***". It is empty for a dump before a pass.
static std::optional<StringRef> parseBanner(StringRef Line) {
  Line = Line.ltrim("#; ");
  if (Line.starts_with("*** IR Dump Before "))
    return "";
  if (!Line.consume_front("*** IR Dump After "))
    return std::nullopt;
  Line = Line.rsplit(" ***").first;
  return Line.ends_with(")") && Line.contains(" (")
             ? Line.rsplit(" (").second.drop_back()
             : Line.split(" on ").first;
}

/// What -print-after-all shows of one function. It is empty unless that
/// includes machine code, which not every compiler prints.
static History readDumps(const Side &On, const Case &C, StringRef Function) {
  std::optional<Output> Said =
      expectedToOptional(On.run(C, {"-print-before-all", "-print-after-all",
                                    "-filter-print-funcs=" + Function.str()}));
  if (!Said || !StringRef(Said->Errors).contains("# Machine code for function"))
    return {};
  History H;
  std::string Pass, Code;
  // A module pass among machine passes prints the IR, which both sides have in
  // common. What it did shows just before the next pass.
  std::string Unseen;
  bool IsSelected = false;
  auto EndDump = [&] {
    // A loop pass prints only its loop.
    bool IsIR = StringRef(Code).starts_with("define "),
         IsMachine = StringRef(Code).starts_with("bb.");
    IsSelected |= IsMachine;
    if (IsIR && IsSelected) {
      Unseen = Pass.empty() ? Unseen : Pass;
    } else if ((IsIR || IsMachine) && !(Pass.empty() && Unseen.empty())) {
      H.Passes.push_back(Pass.empty() ? Unseen : Pass);
      H.Prints.push_back(int64_t(xxh3_64bits(Code)));
      Unseen.clear();
    }
    Code.clear();
  };
  for (StringRef Line : split(Said->Errors, '\n')) {
    if (std::optional<StringRef> Next = parseBanner(Line)) {
      EndDump();
      Pass = *Next;
      continue;
    }
    // Slot indexes are printed only where a manager happens to have them.
    if (StringRef Index = Line.split('\t').first;
        Index.size() < Line.size() &&
        Index.rtrim('B').ltrim("0123456789").empty())
      Line = Line.split('\t').second;
    Line = Line.trim();
    bool Starts = Line.starts_with("define ") || Line.starts_with("bb.");
    if ((Starts || !Code.empty()) && !Line.empty() && !Line.starts_with(";") &&
        !Line.starts_with("#"))
      Code += Line.str() + '\n';
  }
  EndDump();
  return H;
}

std::optional<Difference> passport::tool::explainByAssembly(const Side &Left,
                                                            StringRef LeftCode,
                                                            const Side &Right,
                                                            StringRef RightCode,
                                                            const Case &C) {
  Assembly L = Assembly::parse(LeftCode), R = Assembly::parse(RightCode);
  if (L.Whole == R.Whole)
    return std::nullopt;

  std::map<StringRef, std::pair<StringRef, StringRef>> Both;
  for (const auto &[Name, Text] : L.Functions)
    Both[Name].first = Text;
  for (const auto &[Name, Text] : R.Functions)
    Both[Name].second = Text;
  Difference D;
  for (const Assembly *Of : {&L, &R})
    for (const auto &Function : Of->Functions)
      if (auto [OnLeft, OnRight] = Both[Function.first];
          OnLeft != OnRight && (Of == &L || OnLeft.empty()))
        D.Functions.push_back(Function.first);
  if (D.Functions.empty()) {
    // Only the order of the functions differs, if the rest does not.
    D.LeftText = L.Rest == R.Rest ? LeftCode : L.Rest;
    D.RightText = L.Rest == R.Rest ? RightCode : R.Rest;
    return D;
  }

  StringRef First = D.Functions.front();
  std::tie(D.LeftText, D.RightText) = Both[First];
  if (std::optional<Divergence> Where =
          findDivergence(readDumps(Left, C, First), readDumps(Right, C, First));
      Where && Where->Lasts) {
    D.Pass = Where->Pass;
    D.RightPass = Where->RightPass;
  }
  return D;
}
