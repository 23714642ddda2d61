#include "Audit/Pipeline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;

std::string audit::squash(StringRef Name) {
  std::string Letters;
  for (char C : Name)
    if (isAlnum(C))
      Letters += toLower(C);
  return Letters;
}

std::vector<std::string> audit::getListingFlags(bool Details) {
  // The printers show which passes are registered, and are no analyses.
  return {Details ? "-debug-pass=Details" : "-debug-pass=Structure",
          "-print-before-all", "-print-after-all"};
}

static Error unreadable(StringRef Which) {
  return createStringError("cannot read llc's list of its " + Which +
                           " pipeline");
}

static bool isPrinter(StringRef Text) {
  return Text == "MachineFunction Printer" ||
         (Text.starts_with("Print ") && Text.ends_with(" IR"));
}

static bool isPrinterArgument(StringRef Argument) {
  return is_contained(
      {"print-module", "print-function", "machineinstr-printer"}, Argument);
}

/// The length of the longest subsequence that the two have in common.
static int countCommon(StringRef A, StringRef B) {
  std::vector<int> Row(B.size() + 1);
  for (char Letter : A) {
    int Diagonal = 0;
    for (size_t J = 0; J != B.size(); ++J) {
      int Best = std::max({Row[J], Row[J + 1], Diagonal + (Letter == B[J])});
      Diagonal = std::exchange(Row[J + 1], Best);
    }
  }
  return Row.back();
}

/// The manager lists arguments and descriptions apart, and the first list lacks
/// the passes that are not registered. The printers in both hold them in step,
/// and between two printers an argument goes to the description most like it.
/// A description with no argument gets "".
static std::vector<StringRef> assignArguments(ArrayRef<StringRef> Texts,
                                              ArrayRef<StringRef> Arguments) {
  constexpr int Never = -1000000;
  size_t Spare = Texts.size() - Arguments.size();
  auto Likeness = [&](size_t A, size_t Skipped) {
    StringRef Text = Texts[A + Skipped];
    if (isPrinter(Text) || isPrinterArgument(Arguments[A]))
      return isPrinter(Text) && isPrinterArgument(Arguments[A]) ? 100 : Never;
    // A registered pass has a name, and one with no printers is an analysis.
    if (isUnnamed(Text))
      return Never;
    return countCommon(squash(Arguments[A]), squash(Text)) +
           (Text.contains("Analysis") ? 10 : 0);
  };
  // The best for the arguments from A on, once so many texts were passed over.
  std::vector<std::vector<int64_t>> Best(Arguments.size() + 1,
                                         std::vector<int64_t>(Spare + 1));
  for (size_t A = Arguments.size(); A--;)
    for (size_t S = Spare + 1; S--;) {
      Best[A][S] = Likeness(A, S) + Best[A + 1][S];
      if (S != Spare)
        Best[A][S] = std::max(Best[A][S], Best[A][S + 1]);
    }
  if (Best[0][0] < 0)
    return {};
  std::vector<StringRef> Assigned(Texts.size());
  for (size_t A = 0, S = 0; A != Arguments.size(); ++A) {
    while (Best[A][S] != Likeness(A, S) + Best[A + 1][S])
      ++S;
    Assigned[A + S] = Arguments[A];
  }
  return Assigned;
}

/// The descriptions under the line of arguments, less managers and what they
/// run on the fly. Those of immutable passes come first, and are counted.
static std::vector<StringRef> readStructure(StringRef Log, size_t &Immutable) {
  std::vector<StringRef> Texts;
  size_t PassIndent = StringRef::npos;
  bool IsInside = false;
  for (StringRef Line : split(Log, '\n')) {
    StringRef Text = Line.trim();
    size_t Indent = Line.find_first_not_of(' ');
    if (Line.starts_with("--"))
      continue;
    if (Text.empty() || (IsInside && !Indent))
      break;
    if (Indent > PassIndent)
      continue;
    IsInside = Indent;
    Immutable += !IsInside;
    bool IsManager = Text.ends_with("Pass Manager");
    PassIndent = IsManager || !IsInside ? StringRef::npos : Indent;
    if (!IsManager)
      Texts.push_back(Text);
  }
  return Texts;
}

Expected<Pipeline> audit::parseLegacy(StringRef Log) {
  auto [First, Rest] = Log.split("Pass Arguments: ").second.split('\n');
  SmallVector<StringRef> Arguments;
  First.rtrim().split(Arguments, " -", /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  size_t Immutable = 0;
  std::vector<StringRef> Texts = readStructure(Rest, Immutable);
  std::vector<StringRef> Assigned;
  if (!Arguments.empty() && Arguments.size() <= Texts.size())
    Assigned = assignArguments(Texts, Arguments);
  if (Assigned.empty() || none_of(Texts, isPrinter))
    return unreadable("legacy");

  StringSet<> Needed;
  for (StringRef Line : split(Rest, '\n'))
    for (StringRef Mark : {" Required Analyses: ", " Used Analyses: "})
      Needed.insert_range(split(Line.rtrim().split(Mark).second, ", "));

  Pipeline Steps;
  bool IsPrinted = false, IsSelected = false, ShowsCode = false;
  for (auto [Text, Argument] : drop_begin(zip(Texts, Assigned), Immutable)) {
    if (isPrinter(Text)) {
      IsPrinted = !IsPrinted;
      // Among machine passes, a module pass's printer shows only the IR.
      ShowsCode = Text.starts_with("Machine") || !IsSelected;
      IsSelected |= Text.starts_with("Machine");
      continue;
    }
    if (is_contained({"Free MachineFunction", "DummyCGSCCPass"}, Text))
      continue;
    Step S{(Argument.empty() ? Text : Argument).str(), Text.str()};
    S.HasDump = IsPrinted && ShowsCode;
    S.IsAid = (!IsPrinted && !Argument.empty()) || Needed.contains(Text);
    Steps.push_back(std::move(S));
  }
  return Steps;
}

static bool isNewAid(StringRef Name) {
  std::string Letters = squash(Name);
  StringRef Stem = Letters;
  Stem.consume_back("pass");
  return is_contained({"require", "invalidate", "freemachinefunction"}, Stem) ||
         Stem.ends_with("asmprinterbegin") || Stem.ends_with("asmprinterend");
}

static Step::Unit findUnit(ArrayRef<StringRef> Managers) {
  return StringSwitch<Step::Unit>(Managers.empty() ? "" : Managers.back())
      .Case("function", Step::Function)
      .Case("machine-function", Step::Machine)
      .StartsWith("loop", Step::Loop)
      .Default(Step::Module);
}

Expected<Pipeline> audit::parseNew(StringRef Text) {
  Pipeline Steps;
  SmallVector<StringRef> Managers;
  for (Text = Text.trim(); !Text.empty();) {
    // Parameters may have any of the marks that part two passes.
    size_t End = 0;
    for (int Depth = 0;
         End != Text.size() && (Depth || !is_contained("(,)", Text[End]));
         ++End)
      Depth += (Text[End] == '<') - (Text[End] == '>');
    StringRef Whole = Text.take_front(End), Name = Whole.split('<').first;
    Text = Text.drop_front(End);
    if (Name.find_first_of(" \t\n") != StringRef::npos)
      return unreadable("new");
    if (Text.consume_front("(")) {
      auto Imply = [&](const char *Pass) {
        Steps.emplace_back(Step{Pass, Pass}).IsImplied = true;
        Steps.back().On = Step::Function;
      };
      if (Name.starts_with("loop"))
        Imply("loop-simplify");
      if (Name.starts_with("loop") && !Whole.ends_with("<no-lcssa>"))
        Imply("lcssa");
      Managers.push_back(Name);
      continue;
    }
    if (!Whole.empty()) {
      if (Managers.empty() && Text.empty() && Steps.empty())
        return unreadable("new");
      Step &S = Steps.emplace_back(Step{Name.str(), Whole.str()});
      S.IsAid = isNewAid(Name);
      S.On = findUnit(Managers);
    }
    for (; Text.consume_front(")"); Managers.pop_back())
      if (Managers.empty())
        return unreadable("new");
    Text.consume_front(",");
  }
  if (!Managers.empty() || Steps.empty())
    return unreadable("new");
  return Steps;
}
