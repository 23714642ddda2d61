// What a pass's port changes in the tree's tests. After each RUN: line that
// runs the pass alone with -run-pass comes the same line with -passes.

#include "Porter/Tree/Tree.h"
#include "Support/Diagnostics.h"
#include "absl/strings/str_replace.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

static std::string makeTwin(StringRef Command, const PortedPass &P,
                            StringRef Pipeline) {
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
  return (Before + "-passes=" + Pipeline + After.drop_front(Value.size()))
      .str();
}

/// Returns how many it added.
static unsigned addTwins(std::string &Test, const PortedPass &P,
                         StringRef Pipeline) {
  StringRef Text = Test;
  Draft E(Text);
  unsigned Added = 0;
  for (size_t At = 0; (At = Text.find("RUN:", At)) != StringRef::npos;) {
    size_t Begin = startOfLine(Text, At);
    do
      At = endOfLine(Text, At);
    while (At != Text.size() && Text.take_front(At).rtrim().ends_with("\\"));
    std::string Twin = makeTwin(Text.slice(Begin, At), P, Pipeline);
    if (Twin.empty() || Text.contains(Twin))
      continue;
    E.insert(At, (Text[At - 1] == '\n' ? "" : "\n") + Twin);
    ++Added;
  }
  Test = E.str();
  return Added;
}

void Tree::addTestTwins(const PortedPass &P) const {
  std::string Required;
  for (const std::string &Class : P.ModuleAnalyses)
    if (std::string Name = findAnalysisName(Class); !Name.empty())
      Required += "require<" + Name + ">,";
  std::string Pipeline =
      Required.empty()
          ? P.Argument
          : "'" + Required + "function(machine-function(" + P.Argument + "))'";
  unsigned Twins = 0;
  for (const auto &[Path, IsOwn] : search(P.Argument, Root + "/test", ".mir"))
    if (IsOwn)
      Twins += addTwins(Changes->open(Path).Text, P, Pipeline);
  if (Twins)
    Changes->Notes.push_back(
        "the tests have " + countOf(Twins, "new RUN line") + " for " +
        quote(P.Argument) + "; run them once the tree is built");
}

void Tree::renameInPipelineTests(const PortedPass &P) const {
  std::error_code EC;
  for (sys::fs::directory_iterator Entry(Root + "/test/CodeGen", EC), End;
       !EC && Entry != End; Entry.increment(EC))
    if (std::string Path = Entry->path() + PipelineTest.str();
        Changes->exists(Path))
      absl::StrReplaceAll({{" " + P.NewClass + "\n", " " + P.Argument + "\n"}},
                          &Changes->open(Path).Text);
}
