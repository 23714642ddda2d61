#include "Porter/Write/Draft.h"
#include "Support/Assert.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static Span spanOf(const tooling::Replacement &R) {
  return {R.getOffset(), R.getOffset() + R.getLength()};
}

/// An insertion at either end of a span is outside it.
static bool holds(Span Outer, Span Inner) {
  return Outer.Begin <= Inner.Begin && Inner.End <= Outer.End &&
         Outer.Begin < Inner.End && Inner.Begin < Outer.End;
}

void Draft::replace(Span Old, StringRef New) {
  PASSPORT_ASSERT(Old.Begin <= Old.End && Old.End <= Text.size() &&
                  "the span is of another text");
  tooling::Replacements Kept;
  std::string Earlier;
  for (const tooling::Replacement &R : Edits) {
    Span Other = spanOf(R);
    if (holds(Old, Other))
      continue;
    if (holds(Other, Old))
      return;
    if (Other.Begin != Old.Begin || Other.End != Old.End)
      llvm::cantFail(Kept.add(R));
    // A macro may use its argument twice, and so ask twice for one insertion.
    else if (R.getReplacementText() != New)
      Earlier = R.getReplacementText();
  }
  if (llvm::errorToBool(Kept.add(tooling::Replacement(
          "", Old.Begin, Old.End - Old.Begin, Earlier + New.str()))))
    Conflict = Old.Begin;
  Edits = std::move(Kept);
}

/// Removed lines leave no blank line doubled, or at either end of a block.
/// Returns how much of \p Rest to skip.
static size_t closeGap(std::string &Done, StringRef Rest) {
  if (!StringRef(Done).ends_with("\n") || Rest.empty())
    return 0;
  StringRef Above = StringRef(Done).substr(startOfLine(Done, Done.size() - 1));
  StringRef Below = Rest.take_front(endOfLine(Rest, 0));
  bool IsOpen = Above.trim().empty() || Above.rtrim().ends_with("{") ||
                Above.rtrim().ends_with(":");
  if (IsOpen && Below.trim().empty())
    return Below.size();
  if (Above.trim().empty() && llvm::is_contained({"}", "};"}, Below.trim()))
    Done.resize(Done.size() - Above.size());
  return 0;
}

std::string Draft::textOf(Span Part, std::vector<Span> *Changed) const {
  std::string Done;
  size_t At = Part.Begin;
  bool AfterRemoval = false;
  auto CopyTo = [&](size_t End) {
    StringRef Kept = Text.slice(At, End);
    Kept = Kept.drop_front(AfterRemoval ? closeGap(Done, Kept) : 0);
    Done += Kept;
  };
  for (const tooling::Replacement &R : Edits) {
    Span Old = spanOf(R);
    StringRef New = R.getReplacementText();
    if (Old.Begin < Part.Begin || Part.End < Old.End)
      continue;
    CopyTo(Old.Begin);
    AfterRemoval = New.empty();
    if (Changed && !(New.empty() && Text.take_front(Old.End).ends_with("\n")))
      Changed->push_back({Done.size(), Done.size() + New.rtrim().size()});
    Done += New;
    At = Old.End;
  }
  CopyTo(Part.End);
  return Done;
}
