// Makes a new pass known to -passes=. A PassRegistry.def has sorted lists of
// lines such as MACHINE_FUNCTION_PASS("name", SomePass()), and DUMMY_ lines
// that hold the place of passes that are not yet ported.

#include "Porter/Tree/Tree.h"
#include "Support/Assert.h"
#include "Support/Diagnostics.h"
#include "absl/strings/substitute.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

namespace {
struct Entry {
  StringRef Name, Class;
  /// As far as the line of the class.
  Span Lines;
};
} // namespace

static std::vector<Entry> readEntries(const LexedText &Registry,
                                      function_ref<bool(StringRef)> IsWanted) {
  std::vector<Entry> All;
  for (size_t I : Registry.find({"("}))
    if (IsWanted(Registry.token(I - 1)) &&
        Registry.token(I + 1).starts_with("\"") &&
        Registry.token(I + 2) == "," && !Registry.token(I + 3).empty())
      All.push_back({Registry.token(I + 1).trim('"'),
                     Registry.token(I + 3),
                     {startOfLine(Registry.Text, Registry.Tokens[I - 1].Begin),
                      endOfLine(Registry.Text, Registry.Tokens[I + 3].End)}});
  return All;
}

static std::vector<Entry> readDummies(const LexedText &Registry) {
  return readEntries(
      Registry, [](StringRef Macro) { return Macro.starts_with("DUMMY_"); });
}

std::vector<std::pair<std::string, std::string>> Tree::listDummies() const {
  std::vector<std::pair<std::string, std::string>> All;
  for (const Entry &Each :
       readDummies(LexedText(Changes->open(Root + MachineRegistry).Text)))
    All.emplace_back(Each.Name, Each.Class);
  return All;
}

/// By the pass's name, or else by any of these names for its class.
static Entry findDummy(const LexedText &Registry, StringRef Name,
                       ArrayRef<StringRef> Classes) {
  std::vector<Entry> All = readDummies(Registry);
  auto Found = find_if(All, [&](const Entry &E) { return E.Name == Name; });
  if (Found == All.end())
    Found = find_if(
        All, [&](const Entry &E) { return is_contained(Classes, E.Class); });
  return Found == All.end() ? Entry() : *Found;
}

/// Before the conditionals that are only for the entry at \p At.
static size_t findStart(StringRef Text, size_t At) {
  size_t Above = At ? startOfLine(Text, At - 1) : 0;
  return At && Text.substr(Above).starts_with("#if") ? findStart(Text, Above)
                                                     : At;
}

/// Adds the pass to its list, and takes its dummy out.
void Tree::enter(const PortedPass &P, StringRef Path) const {
  std::string &Text = Changes->open(Path).Text;
  LexedText Registry(Text);
  Draft E(Text);
  bool IsOfIR = P.On != Unit::MachineFunction;
  // IR passes are in the machine registry only if the pipeline builder adds
  // them.
  if (Entry Dummy = findDummy(Registry, P.Argument, {P.NewClass});
      !Dummy.Class.empty()) {
    E.replace(Dummy.Lines, "");
    renameInPipelineTests(P);
  } else if (IsOfIR && Path.ends_with(MachineRegistry)) {
    return;
  }
  std::string Macro = (P.On == Unit::Module ? "MODULE"
                       : P.On == Unit::Loop ? "LOOP"
                       : IsOfIR             ? "FUNCTION"
                                            : "MACHINE_FUNCTION") +
                      std::string(P.IsAnalysis ? "_ANALYSIS" : "_PASS"),
              Machine = Target.empty() ? "*TM" : "*this";
  std::string Line = absl::Substitute(
      "$0(\"$1\", $2($3))\n", Macro, P.Argument, P.NewClass,
      !P.TakesTarget           ? P.OwnArguments
      : P.OwnArguments.empty() ? Machine
                               : Machine + ", " + P.OwnArguments);
  for (const std::string &Condition : reverse(P.Conditions))
    Line = absl::Substitute("$0$1#endif\n", Condition, Line);

  std::vector<Entry> All =
      readEntries(Registry, [&](StringRef Each) { return Each == Macro; });
  // The lists are not quite in order, so it goes after the last that is before
  // it.
  auto Next = find_if(reverse(All), [&](const Entry &Each) {
                return Each.Name.compare_insensitive(P.Argument) < 0;
              }).base();
  std::vector<size_t> Ends = Registry.find({"#", "undef", Macro});
  if (Next != All.end())
    E.insert(findStart(Text, Next->Lines.Begin), Line);
  else if (!Ends.empty())
    E.insert(Registry.Tokens[Ends.front()].Begin, Line);
  else
    E.insert(Text.size(),
             absl::Substitute("\n#ifndef $0\n#define $0(NAME, "
                              "CREATE_PASS)\n#endif\n$1#undef $0\n",
                              Macro, Line));
  Text = E.str();
}

std::vector<std::string> Tree::getRegistries(Unit On) const {
  std::vector<std::string> Paths = {Root + MachineRegistry.str()};
  if (!Target.empty())
    Paths = {TargetFolder + Prefix + "PassRegistry.def"};
  else if (On != Unit::MachineFunction)
    Paths.push_back(Root + IRRegistry.str());
  erase_if(Paths, [&](const std::string &P) { return !Changes->exists(P); });
  return Paths;
}

std::string Tree::findAnalysisName(StringRef Class) const {
  std::vector<std::string> Paths = getRegistries(Unit::Module);
  Paths.push_back(Root + IRRegistry.str());
  for (const std::string &Path : Paths)
    if (Changes->exists(Path))
      for (const Entry &Each : readEntries(
               LexedText(Changes->open(Path).Text),
               [](StringRef Macro) { return Macro == "MODULE_ANALYSIS"; }))
        if (Each.Class == Class)
          return Each.Name.str();
  return "";
}

std::string Tree::findName(const PortedPass &P) const {
  std::string Usual = P.NewClass;
  // The old class may have a name that only its own file knows.
  if (!Target.empty() && StringRef(P.Creator).starts_with("create" + Prefix))
    Usual = stemOf(P.Creator) + "Pass";
  if (!StringRef(Usual).starts_with(Prefix))
    Usual = Prefix + Usual;
  for (const std::string &Path : getRegistries(Unit::MachineFunction)) {
    StringRef Dummy = findDummy(LexedText(Changes->open(Path).Text), P.Argument,
                                {Usual, P.OldClass})
                          .Class;
    // A target's dummy may bear the name of the legacy class.
    if (!Dummy.ends_with("Pass"))
      continue;
    // The dummy stays until a person registers the pass.
    if (!Dummy.empty() && P.canBeRegistered())
      return Dummy.str();
    if (Dummy == Usual)
      return StringRef(Usual).rsplit("Pass").first.str() + "NewPMPass";
  }
  return Usual;
}

void Tree::includeWhereUsed(const PortedPass &P) const {
  if (!Target.empty()) {
    for (const auto &[Path, IsOwn] :
         search(Prefix + "PassRegistry.def\"",
                StringRef(TargetFolder).drop_back(), ".cpp"))
      Changes->include(Path, Header);
    return;
  }
  // A backend's builder may have been adding the dummy.
  for (const auto &[Path, IsOwn] :
       search("(" + P.NewClass + "(", Root + "/lib/Target", ".cpp"))
    if (IsOwn)
      Changes->include(Path, Header);
  if (std::string Path = Root + "/lib/Passes/PassBuilder.cpp";
      sys::fs::exists(Path))
    Changes->include(Path, Header);
  if (std::string Path = Root + "/include/llvm/Passes/CodeGenPassBuilder.h";
      sys::fs::exists(Path) &&
      !LexedText(Changes->open(Path).Text).find({P.NewClass, "("}).empty())
    Changes->include(Path, Header);
}

void Tree::connect(PortedSource &Port) const {
  PASSPORT_ASSERT(!Header.empty() && "the classes are declared first");
  // A target's name is one word, whatever its capitals.
  for (PortedPass &P : Port.Passes)
    if (StringRef Rest = P.Argument;
        !P.IsRegistered && Rest.consume_front(hyphenate(Prefix)))
      P.Argument = StringRef(Prefix).lower() + Rest.str();
  // Users know the only pass of a file by what -debug-only takes.
  LexedText Code(Changes->open(SourcePath).Text);
  for (size_t I : Code.find({"define", "DEBUG_TYPE"}))
    if (StringRef Name = Code.token(I + 2).trim('"');
        Port.Passes.size() == 1 && !Port.Passes.front().IsRegistered &&
        Port.Passes.front().Is == Role::Plain &&
        Name.starts_with(StringRef(Prefix).lower() + "-"))
      Port.Passes.front().Argument = Name;
  renameCallers(Port.Renames);
  for (const PortedPass &P : Port.Passes) {
    // A printer cannot run alone.
    if (P.Is == Role::Printer)
      continue;
    std::vector<std::string> Registries = getRegistries(P.On);
    if (Registries.empty() || !P.canBeRegistered()) {
      Changes->Notes.push_back(
          P.NewClass + " is in no registry, so -passes= does not know it: " +
          (Registries.empty() ? "there is no " + Prefix + "PassRegistry.def"
                              : "its constructor needs arguments"));
      continue;
    }
    for (const std::string &Registry : Registries)
      enter(P, Registry);
    includeWhereUsed(P);
    if (P.On == Unit::MachineFunction && P.Is != Role::Selector &&
        !P.IsAnalysis)
      addTestTwins(P);
  }
}
