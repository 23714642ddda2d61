#include "Porter/Edits.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

size_t porter::startOfLine(StringRef Text, size_t At) {
  return Text.rfind('\n', At) + 1;
}

size_t porter::endOfLine(StringRef Text, size_t At) {
  return std::min(Text.find('\n', At), Text.size() - 1) + 1;
}

static StringRef lineBefore(StringRef Text, size_t Start) {
  return Start ? Text.slice(startOfLine(Text, Start - 1), Start) : "";
}

Span porter::wholeLines(StringRef Text, Span S) {
  Span Lines{startOfLine(Text, S.Begin), endOfLine(Text, S.End)};
  return Text.slice(Lines.Begin, S.Begin).trim().empty() &&
                 Text.slice(S.End, Lines.End).trim().empty()
             ? Lines
             : S;
}

Span porter::withComments(StringRef Text, Span S) {
  StringRef Rest = Text.slice(S.End, endOfLine(Text, S.End)).rtrim();
  if (Rest.ltrim().starts_with("//"))
    S.End += Rest.size();
  size_t Start = startOfLine(Text, S.Begin);
  if (!Text.slice(Start, S.Begin).trim().empty())
    return S;
  for (StringRef Above;
       (Above = lineBefore(Text, Start)).ltrim().starts_with("//");) {
    Start -= Above.size();
    S.Begin = Start + Above.find('/');
  }
  return S;
}

void Edits::replace(Span S, std::string With) {
  // A macro may use its argument twice, and so ask twice for one edit.
  erase_if(List, [&](const Edit &E) {
    return E.Old.Begin == S.Begin && E.Old.End == S.End &&
           (S.Begin != S.End || E.New == With);
  });
  List.push_back({S, std::move(With), Count++});
}

std::optional<size_t> Edits::findOverlap() const {
  for (const Edit &A : List)
    for (const Edit &B : List)
      if (A.Old.Begin < B.Old.Begin && B.Old.Begin < A.Old.End &&
          A.Old.End < B.Old.End)
        return B.Old.Begin;
  return std::nullopt;
}

/// Removed lines leave no blank line doubled, or at either end of a block.
/// Returns how much of \p Rest to skip.
static size_t closeGap(std::string &Done, StringRef Rest) {
  if (!StringRef(Done).ends_with("\n") || Rest.empty())
    return 0;
  StringRef Above = lineBefore(Done, Done.size());
  StringRef Below = Rest.take_front(endOfLine(Rest, 0));
  bool IsOpen = Above.trim().empty() || Above.rtrim().ends_with("{") ||
                Above.rtrim().ends_with(":");
  if (IsOpen && Below.trim().empty())
    return Below.size();
  if (Above.trim().empty() && is_contained({"}", "};"}, Below.trim()))
    Done.resize(Done.size() - Above.size());
  return 0;
}

std::string Edits::apply(Span Part, std::vector<Span> *Changed) const {
  std::vector<Edit> Sorted;
  copy_if(List, std::back_inserter(Sorted), [&](const Edit &E) {
    return Part.Begin <= E.Old.Begin && E.Old.End <= Part.End;
  });
  // At one place, insertions come first, and then the widest edit.
  sort(Sorted, [](const Edit &A, const Edit &B) {
    return std::tuple(A.Old.Begin, A.Old.Begin != A.Old.End, B.Old.End,
                      A.Order) < std::tuple(B.Old.Begin,
                                            B.Old.Begin != B.Old.End, A.Old.End,
                                            B.Order);
  });

  std::string Done;
  size_t At = Part.Begin;
  bool AfterRemoval = false;
  auto CopyTo = [&](size_t End) {
    if (At == End)
      return;
    StringRef Kept = Text.slice(At, End);
    size_t Skipped = AfterRemoval ? closeGap(Done, Kept) : 0;
    Done += Kept.drop_front(Skipped);
  };
  for (const Edit &E : Sorted) {
    if (E.Old.Begin < At)
      continue;
    CopyTo(E.Old.Begin);
    AfterRemoval = E.New.empty();
    bool InLine = !Text.take_front(E.Old.End).ends_with("\n");
    if (Changed && (!E.New.empty() || InLine))
      Changed->push_back(
          {Done.size(), Done.size() + StringRef(E.New).rtrim().size()});
    Done += E.New;
    At = E.Old.End;
  }
  CopyTo(Part.End);
  return Done;
}
