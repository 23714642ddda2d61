#include "Porter/Tree/TestTwins.h"
#include "Porter/Write/Draft.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

static std::string makeTwin(StringRef Command, StringRef Pass,
                            bool NeedsProfile) {
  constexpr StringLiteral Flag = "-run-pass";
  auto [Before, After] = Command.split(Flag);
  // A twin that wrote the same file would hide the first line's from its check.
  if (Command.count(Flag) != 1 || Command.contains("%t"))
    return "";
  After = After.ltrim("= ");
  StringRef Value = After.take_until(
      [](char C) { return StringRef(" \t\r\n\\").contains(C); });
  if (Value.trim("'\"") != Pass)
    return "";
  std::string Pipeline = Pass.str();
  if (NeedsProfile)
    Pipeline = "'require<profile-summary>,function(machine-function(" +
               Pipeline + "))'";
  return (Before + "-passes=" + Pipeline + After.drop_front(Value.size()))
      .str();
}

unsigned porter::addTestTwins(std::string &Test, StringRef Pass,
                              bool NeedsProfile) {
  StringRef Text = Test;
  Draft E(Text);
  unsigned Added = 0;
  for (size_t At = 0; (At = Text.find("RUN:", At)) != StringRef::npos;) {
    size_t Begin = startOfLine(Text, At);
    do
      At = endOfLine(Text, At);
    while (At != Text.size() && Text.take_front(At).rtrim().ends_with("\\"));
    std::string Twin = makeTwin(Text.slice(Begin, At), Pass, NeedsProfile);
    if (Twin.empty() || Text.contains(Twin))
      continue;
    E.insert(At, (Text[At - 1] == '\n' ? "" : "\n") + Twin);
    ++Added;
  }
  Test = E.str();
  return Added;
}
