#include "Diff/Assembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace passport::tool;

constexpr StringLiteral Begin = " -- Begin function ", End = " -- End function";

/// The target's mark for a comment, which stands before the printer's own.
static StringRef findCommentMark(StringRef Text) {
  StringRef Before = Text.split(Begin).first;
  return Before.size() == Text.size()
             ? ""
             : Before.substr(Before.find_last_of(" \t\n") + 1);
}

static bool isNameCharacter(char C) {
  return isAlnum(C) || is_contained("_.$", C);
}

/// The labels that the printer numbers through the module.
static bool isNumberedLabel(StringRef Name) {
  Name = Name.ltrim("._$");
  Name.consume_front("L");
  Name = Name.ltrim("._");
  StringRef Stem = Name.rtrim("0123456789_");
  return Stem != Name &&
         is_contained({"BB", "CPI", "JTI", "tmp", "func_begin", "func_end",
                       "exception", "pcrel_hi", "cst_begin", "cst_end",
                       "ttbase", "ttbaseref", "loh"},
                      Stem);
}

/// The printer's own labels. A user's symbol may be called "tmp1" or "Ltmp1",
/// but it is declared by a directive, or is not defined here, or starts with
/// "_".
static StringSet<> findOwnLabels(StringRef Text) {
  StringSet<> Labels, Declared;
  for (StringRef Line : split(Text, '\n')) {
    auto [First, Rest] = getToken(Line);
    if (First.consume_back(":") && isNumberedLabel(First) &&
        (First.contains('L') || First[0] == '$') && First[0] != '_')
      Labels.insert(First);
    else if (is_contained({".globl", ".weak", ".type", ".local", ".def"},
                          First))
      Declared.insert(Rest.ltrim().take_while(isNameCharacter));
  }
  for (StringRef Name : Declared.keys())
    if (!Name.starts_with(".L"))
      Labels.erase(Name);
  return Labels;
}

namespace {
struct Part {
  std::string Text;
  StringMap<size_t> Labels;

  void add(StringRef Line, StringRef Mark, const StringSet<> &Own);
};
} // namespace

void Part::add(StringRef Line, StringRef Mark, const StringSet<> &Own) {
  std::string Kept;
  while (!Line.empty() && (Mark.empty() || !Line.starts_with(Mark))) {
    size_t Length = 1;
    if (Line[0] == '"') {
      while (Length < Line.size() && Line[Length] != '"')
        Length += Line[Length] == '\\' ? 2 : 1;
      ++Length;
    } else if (isNameCharacter(Line[0])) {
      Length = Line.take_while(isNameCharacter).size();
    }
    StringRef Word = Line.take_front(Length);
    Line = Line.substr(Length);
    // On x86 a dollar marks an immediate.
    if (Word[0] == '$' && Own.contains(Word.drop_front())) {
      Kept += '$';
      Word = Word.drop_front();
    }
    if (Own.contains(Word))
      Kept += Word.rtrim("0123456789_").str() +
              utostr(Labels.try_emplace(Word, Labels.size()).first->second);
    else
      Kept += Word;
  }
  StringRef Code = StringRef(Kept).rtrim();
  if (!Code.empty() && !Code.ltrim().starts_with(".ident"))
    Text += Code.str() + '\n';
}

Assembly Assembly::parse(StringRef Text) {
  StringRef Mark = findCommentMark(Text);
  Assembly All;
  StringSet<> Own = findOwnLabels(Text);
  Part Outside, Inside, Whole;
  bool IsInside = false;
  for (StringRef Line : split(Text, '\n')) {
    if (!IsInside && Line.contains((Mark + Begin).str())) {
      All.Functions.emplace_back(Line.split(Begin).second.trim(), "");
      IsInside = true;
    }
    (IsInside ? Inside : Outside).add(Line, Mark, Own);
    Whole.add(Line, Mark, Own);
    if (IsInside && Line.contains((Mark + End).str())) {
      All.Functions.back().second = std::exchange(Inside, {}).Text;
      IsInside = false;
    }
  }
  All.Rest = Outside.Text + Inside.Text;
  All.Whole = std::move(Whole.Text);
  return All;
}

bool Assembly::hasCode(StringRef Text) {
  return Text.contains(Text.starts_with("--- |") ? "\nbody:" : Begin);
}

StringRef Assembly::findFunction(StringRef Text, size_t At) {
  StringRef Own = Text.take_front(Text.find('\n', At)).rsplit(Begin).second;
  return Own.contains(End) ? "" : Own.split('\n').first.trim();
}
