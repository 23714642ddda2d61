// The porter edits one text. So a class that other code needs in its header is
// ported while that header's text is in the source.

#include "Porter/Tree/Tree.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

/// Whether the class's name at that token is what a pass requires, preserves or
/// fetches.
static bool isAskedFor(const LexedText &Code, size_t I) {
  StringRef Method = Code.token(I - 2);
  return Code.token(I - 1) == "<" &&
         (Method.starts_with("addRequired") || Method == "addPreserved" ||
          Method.starts_with("getAnalysis"));
}

static bool meansPass(const LexedText &Code, size_t I) {
  return isAskedFor(Code, I) || Code.token(I - 1) == "new" ||
         (Code.token(I + 1) == "::" && Code.token(I + 2) == "ID");
}

/// Other files keep the name of an analysis for its result, and that of any
/// other pass for its legacy form, which has none of the algorithm's members.
static bool survives(const LexedText &Code, size_t I, bool IsAnalysis) {
  StringRef Before = Code.token(I - 1);
  if (IsAnalysis)
    return Before != "public" && Code.token(I - 2) != "getAnalysisIfAvailable";
  return meansPass(Code, I) || is_contained({"public", "class"}, Before) ||
         (Before == ":" && Code.token(I + 1) == "(") ||
         Code.token(I - 2) == "INITIALIZE_PASS_DEPENDENCY";
}

bool Tree::borrowHeader(const Source &S, const LegacyPass &P) {
  if (!Borrowed.empty() || !isLLVM(P.Class, P.getName()) ||
      (P.IsAnalysis && Target.empty()))
    return false;
  std::string Own;
  for (const auto &[Path, IsOwn] : search(P.getName().str())) {
    LexedText Code(Changes->open(Path).Text);
    if (IsOwn && Own.empty() && isHeaderOf(S, *P.Class, Path)) {
      Own = Path;
      continue;
    }
    for (size_t I : Code.find(P.getName()))
      if (Path != SourcePath &&
          ((P.IsAnalysis && !IsOwn) || !survives(Code, I, P.IsAnalysis)))
        return false;
  }
  if (Own.empty())
    return false;

  size_t At = 0, First = S.spanOf(*outermost(S.TopLevel.front())).Begin;
  for (size_t I : S.find({"#", "include"}))
    if (S.Tokens[I].Begin < First)
      At = endOfLine(S.Text, S.Tokens[I].Begin);
  std::string Text = std::exchange(Changes->open(Own).Text, "\n");
  if (!StringRef(Text).ends_with("\n"))
    Text += '\n';
  Changes->open(SourcePath)
      .Text.insert(At, BorrowedBegin.str() + Text + BorrowedEnd.str());
  Borrowed = S.includeOf(*P.Class);
  Vacated = Own;
  VacatedAsRead = S.pathOf(*P.Class);
  return true;
}

void Tree::returnHeader(const PortedSource &Port) {
  if (std::exchange(Borrowed, "").empty())
    return;
  std::string &Text = Changes->open(SourcePath).Text;
  size_t Begin = Text.find(BorrowedBegin), End = Text.find(BorrowedEnd);
  Changes->open(Vacated).Text =
      StringRef(Text).slice(Begin + BorrowedBegin.size(), End).str();
  Text.erase(Begin, End + BorrowedEnd.size() - Begin);

  for (const PortedPass &P : Port.Passes) {
    for (const std::string &Needed : P.Headers)
      if (P.IsShared && Needed != Header)
        Changes->include(Vacated, Needed);
    if (!P.IsAnalysis)
      continue;
    StringRef Name = P.OldClass;
    Name.consume_front("llvm::");
    for (const auto &[Path, IsOwn] : search(Name.str())) {
      LexedText Code(Changes->open(Path).Text);
      Draft E(Code.Text);
      for (size_t I : Code.find(Name)) {
        if (meansPass(Code, I))
          E.replace(Code.Tokens[I], P.LegacyClass);
        if (Code.token(I - 2) == "getAnalysis")
          E.insert(Code.Tokens[Code.findClose(I + 2)].End,
                   "." + ResultGetter.str() + "()");
      }
      if (IsOwn)
        Changes->edit(Path, E);
    }
  }
}
