// After each RUN: line that runs a pass alone with -run-pass, adds the same
// line with -passes.

#include "Porter/Tree/Tree.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

static std::string makeTwin(StringRef Command, const PortedPass &P) {
  constexpr StringLiteral Flag = "-run-pass";
  auto [Before, After] = Command.split(Flag);
  // A twin that wrote the same file would hide the first line's from its check.
  if (Command.count(Flag) != 1 || Command.contains("%t"))
    return "";
  After = After.ltrim("= ");
  StringRef Value = After.take_until(
      [](char C) { return StringRef(" \t\r\n\\").contains(C); });
  if (Value.trim("'\"") != P.Argument)
    return "";
  std::string Pipeline = P.Argument;
  if (P.NeedsProfile)
    Pipeline = "'require<profile-summary>,function(machine-function(" +
               Pipeline + "))'";
  return (Before + "-passes=" + Pipeline + After.drop_front(Value.size()))
      .str();
}

/// Returns how many it added.
static unsigned addTwins(std::string &Test, const PortedPass &P) {
  StringRef Text = Test;
  Draft E(Text);
  unsigned Added = 0;
  for (size_t At = 0; (At = Text.find("RUN:", At)) != StringRef::npos;) {
    size_t Begin = startOfLine(Text, At);
    do
      At = endOfLine(Text, At);
    while (At != Text.size() && Text.take_front(At).rtrim().ends_with("\\"));
    std::string Twin = makeTwin(Text.slice(Begin, At), P);
    if (Twin.empty() || Text.contains(Twin))
      continue;
    E.insert(At, (Text[At - 1] == '\n' ? "" : "\n") + Twin);
    ++Added;
  }
  Test = E.str();
  return Added;
}

void Tree::addTestTwins(const PortedPass &P) const {
  unsigned Twins = 0;
  for (const auto &[Path, IsOwn] : search(P.Argument, Root + "/test", ".mir"))
    if (IsOwn)
      Twins += addTwins(Changes->open(Path).Text, P);
  if (Twins)
    Changes->Notes.push_back(
        "the tests have " + countOf(Twins, "new RUN line") + " for " +
        quote(P.Argument) + "; run them once the tree is built");
}
