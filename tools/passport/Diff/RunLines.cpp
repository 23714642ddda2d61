#include "Diff/RunLines.h"
#include "Support/Diagnostics.h"
#include "Support/OptionTable.h"
#include "Support/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

namespace {
struct Directive {
  unsigned Line;
  StringRef Keyword;
  std::string Text;
};

/// A program and its words, as one stage of a shell's line.
struct Stage {
  std::vector<std::string> Words;
  bool IsPipedTo = false;
};
} // namespace

static std::vector<Directive> findDirectives(StringRef Text) {
  std::vector<Directive> Found;
  bool Continues = false;
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    for (StringRef Keyword : {"RUN:", "REDEFINE:", "DEFINE:"}) {
      size_t At = Line.find(Keyword);
      if (At == StringRef::npos)
        continue;
      StringRef Rest = Line.substr(At + Keyword.size()).trim();
      if (!Continues || Found.back().Keyword != Keyword)
        Found.push_back({Number, Keyword, ""});
      Continues = Rest.consume_back("\\");
      Found.back().Text += Rest;
      break;
    }
  }
  return Found;
}

static void replaceAll(std::string &Text, StringRef Old, StringRef New) {
  Text = join(split(Text, Old), New);
}

/// Splits at the shell's operators that are outside quotes.
static std::vector<Stage> splitStages(StringRef Line) {
  std::vector<Stage> Stages(1);
  auto End = [&](StringRef Text) {
    Stages.back().Words = splitCommandLine(Text);
  };
  char Quote = 0;
  size_t Start = 0;
  for (size_t I = 0; I < Line.size(); ++I) {
    StringRef Rest = Line.substr(I);
    if (Rest[0] == '\\') {
      ++I;
    } else if (Quote ? Rest[0] == Quote : Rest[0] == '"' || Rest[0] == '\'') {
      Quote = Quote ? '\0' : Rest[0];
    } else if (!Quote &&
               (Rest[0] == '|' || Rest[0] == ';' || Rest.starts_with("&&"))) {
      End(Line.slice(Start, I));
      bool IsDouble = Rest.starts_with("||") || Rest.starts_with("&&");
      Stages.push_back({{}, Rest[0] == '|' && !IsDouble});
      I += IsDouble;
      Start = I + 1;
    }
  }
  End(Line.substr(Start));
  return Stages;
}

static bool isLlc(StringRef Word) {
  return sys::path::filename(Word).rtrim("0123456789-") == "llc" ||
         Word == "%llc";
}

/// Takes llc's flags from \p Words, or gives the reason that they will not do.
static std::string takeFlags(ArrayRef<std::string> Words, StringRef Path,
                             std::vector<std::string> &Flags) {
  bool ReadsFile = false;
  while (!Words.empty()) {
    StringRef Word = Words.consume_front(), Name = getOptionName(Word);
    StringRef Redirection = Word.ltrim("12&");
    bool IsFlag = Word.starts_with('-');
    if (Word == "%s" || Word == "<%s") {
      ReadsFile = true;
    } else if (Redirection.starts_with('>') || (IsFlag && Name == "o")) {
      if ((Redirection == ">" || Redirection == ">>" ||
           Word.ltrim('-') == "o") &&
          !Words.empty())
        Words.consume_front();
    } else if (IsFlag && Name == "passes") {
      return "-passes has no legacy form";
    } else if (IsFlag && is_contained({"debug", "debug-only", "stats"}, Name)) {
      // These print, and only in an LLVM with assertions.
      if (Word.ltrim('-') == "debug-only" && !Words.empty())
        Words.consume_front();
    } else if (Word.ltrim('-') == "filetype" && !Words.empty() &&
               Words.front() == "null") {
      Words.consume_front();
    } else if (Word == "-" && !Flags.empty() &&
               Regex("^-[^=]*-(file|output)$").match(Flags.back())) {
      // Here it is a flag's value, and not the standard input.
      Flags.back() += "=-";
    } else if (Word != "<" && Word != "-" && Word != "-o-" &&
               Word.ltrim('-') != "filetype=null" &&
               !(IsFlag && hasTrait(Word, OptionInfo::ChoosesManager))) {
      std::string Flag = Word.str();
      StringRef Folder =
          sys::path::has_parent_path(Path) ? sys::path::parent_path(Path) : ".";
      if (Word.contains("%t") || Word.contains("%T"))
        return "it needs a temporary file of the test's";
      if (Regex("%([^sSp]|$)").match(Word))
        return "it has the substitution " + quote(Word);
      // Through a NUL, which no path has, so that a "%" in one stays text.
      replaceAll(Flag, "%", StringRef("\0", 1));
      for (auto [Letter, Value] :
           {std::pair('s', Path), {'S', Folder}, {'p', Folder}})
        replaceAll(Flag, std::string{'\0', Letter}, Value);
      Flags.push_back(std::move(Flag));
    }
  }
  return ReadsFile ? "" : "llc's input is not the file itself";
}

static Case makeCase(StringRef Path, unsigned Line, StringRef Command) {
  Case C{Path.str(), Line};
  C.SkipReason = "it does not run llc";
  for (const Stage &S : splitStages(Command)) {
    auto Program = find_if(S.Words, isLlc);
    if (Program == S.Words.end())
      continue;
    if (S.Words.front() == "not")
      C.SkipReason = "llc is expected to fail";
    else if (S.Words.front() == "env")
      C.SkipReason = "it sets llc's environment";
    else if (Program != S.Words.begin())
      continue;
    else if (S.IsPipedTo)
      C.SkipReason = "llc's input comes from another command";
    else
      C.SkipReason = takeFlags(ArrayRef(S.Words).drop_front(), Path, C.Flags);
    break;
  }
  return C;
}

std::vector<Case> passport::tool::readRunLines(StringRef Path, StringRef Text) {
  // As in lit, a definition may use those before it, so the last is applied
  // first.
  std::vector<std::pair<std::string, std::string>> Definitions;
  std::vector<Case> Cases;
  for (Directive &D : findDirectives(Text)) {
    if (D.Keyword != "RUN:") {
      std::string Name = StringRef(D.Text).split('=').first.trim().str();
      std::string Value = StringRef(D.Text).split('=').second.trim().str();
      auto Old = find_if(Definitions,
                         [&](const auto &Each) { return Each.first == Name; });
      if (Old != Definitions.end())
        Old->second = Value;
      else if (!Name.empty())
        Definitions.emplace_back(Name, Value);
      continue;
    }
    for (const auto &[Name, Value] : reverse(Definitions))
      replaceAll(D.Text, Name, Value);

    Case C = makeCase(Path, D.Line, D.Text);
    if (StringRef(D.Text).starts_with("%if") &&
        StringRef(D.Text).contains("llc"))
      C.SkipReason = "it depends on a feature of the test suite";
    if (Text.contains("XFAIL: *"))
      C.SkipReason = "the test is expected to fail";
    auto Same = find_if(Cases, [&](const Case &Old) {
      return Old.SkipReason.empty() && Old.Flags == C.Flags;
    });
    if (C.SkipReason.empty() && Same != Cases.end())
      C.SkipReason = "an earlier line has the same flags";
    Cases.push_back(std::move(C));
  }
  if (Cases.empty())
    Cases.push_back({Path.str(), 0, {}, "it has no RUN: line"});
  return Cases;
}

StringRef tool::findPartial(ArrayRef<std::string> Flags) {
  for (StringRef Flag : Flags)
    if (StringRef Name = getOptionName(Flag);
        Flag.starts_with('-') &&
        is_contained({"run-pass", "passes", "start-before", "start-after",
                      "stop-before", "stop-after", "print-pipeline-passes"},
                     Name))
      return Name;
  return "";
}
