#include "Porter/Tree/Backend.h"
#include "Compat/CommonPasses.h"
#include "Support/Diagnostics.h"
#include "absl/strings/substitute.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

constexpr StringLiteral Callbacks = "registerPassBuilderCallbacks";
constexpr StringLiteral ReadsRegistry =
    "#include \"llvm/Passes/TargetPassRegistry.inc\"\n";

/// The first ";" or "{" after the parameters of what these tokens name; or the
/// number of tokens.
static size_t findEndOfHead(const LexedText &Code, ArrayRef<StringRef> Name) {
  std::vector<size_t> At = Code.find(Name);
  return Code.findEndOfHead(At.empty() ? Code.Tokens.size() : At.front());
}

/// Adds \p Text after the declaration or the definition of createPassConfig.
static void addBesideCreator(ChangeSet &Changes, StringRef Path,
                             std::string Text) {
  LexedText Code(Changes.open(Path).Text);
  size_t End = findEndOfHead(Code, {"createPassConfig", "("});
  if (Code.token(End) == "{")
    End = Code.findClose(End);
  size_t At = endOfLine(Code.Text, Code.Tokens[End].End);
  Text = "\n" + Text + (Code.Text.substr(At, 1).trim('\n').empty() ? "" : "\n");
  // clang-format takes a body that has only directives for a braced list.
  if (StringRef(Text).contains('#')) {
    Changes.open(Path).Text.insert(At, Text);
    return;
  }
  Draft E(Code.Text);
  E.insert(At, Text);
  Changes.edit(Path, E);
}

void Backend::addRegistry() const {
  std::string Name = Around.Prefix + "PassRegistry.def";
  if (Changes.exists(Around.TargetFolder + Name))
    return;
  Around.create(Around.TargetFolder + Name,
                "// NOTE: NO INCLUDE GUARD DESIRED!\n");
  std::string Lines =
      "#define GET_PASS_REGISTRY \"" + Name + "\"\n" + ReadsRegistry.str();
  for (const auto &[Path, IsOwn] :
       Around.search(Callbacks.str(), Around.TargetFolder, ".cpp")) {
    LexedText Code(Changes.open(Path).Text);
    size_t Open = findEndOfHead(Code, {Machine, "::", Callbacks, "("});
    if (Code.token(Open) != "{")
      continue;
    Changes.open(Path).Text.insert(Code.Tokens[Open].End,
                                   "\n" + StringRef(Lines).rtrim().str());
    return Changes.include(Path, "llvm/Passes/PassBuilder.h");
  }
  addBesideCreator(Changes, HeaderPath,
                   "  void " + Callbacks.str() +
                       "(PassBuilder &PB) override;\n");
  addBesideCreator(Changes, SourcePath,
                   absl::Substitute("void $0::$1(PassBuilder &PB) {\n$2}\n",
                                    Machine, Callbacks.str(), Lines));
  Changes.include(SourcePath, "llvm/Passes/PassBuilder.h");
}

/// In the list's own order and layout. Returns whether there is such a list.
static bool addComponent(std::string &Text, StringRef Component) {
  size_t At = Text.find("LINK_COMPONENTS", Text.find("add_llvm_target"));
  SmallVector<StringRef> Words;
  for (StringRef Line : split(StringRef(Text).substr(At), '\n')) {
    StringRef Code = Line.split('#').first;
    SplitString(Code.split(')').first, Words);
    if (Code.contains(')'))
      break;
  }
  if (Words.size() < 2)
    return false;
  // The list ends at CMake's next keyword.
  Words.erase(find_if(drop_begin(Words),
                      [](StringRef Word) {
                        return Word.contains('_') || Word == "DEPENDS";
                      }),
              Words.end());
  if (is_contained(Words, Component))
    return true;
  StringRef Before = Words.front();
  for (StringRef Word : drop_begin(Words))
    if (Word.compare_insensitive(Component) < 0)
      Before = Word;
  size_t Start = Before.begin() - Text.data(), End = Start + Before.size();
  Span Line = wholeLines(Text, {Start, End});
  if (Line.End == End)
    Text.insert(End, " " + Component.str());
  else
    Text.insert(Line.End, Text.substr(Line.Begin, Start - Line.Begin) +
                              Component.str() + "\n");
  return true;
}

void Backend::name(ArrayRef<PortedPass> Passes, StringRef Header) {
  std::string Lines;
  auto Add = [&](const std::string &Class, const std::string &Name) {
    Lines +=
        "PIC->addClassToPassName(" + Class + "::name(), \"" + Name + "\");\n";
  };
  for (const PortedPass &P : Passes) {
    Names[P.NewClass] = P.Argument;
    bool IsPrinter = P.Is == Role::Printer;
    if (IsPrinter)
      Add(stemOf(P.NewClass) + "BeginPass", P.Argument + "-begin");
    if (IsPrinter || !P.canBeRegistered())
      Add(P.NewClass, P.Argument);
    if (IsPrinter)
      Add(stemOf(P.NewClass) + "EndPass", P.Argument + "-end");
  }
  if (Lines.empty())
    return;
  for (const auto &[Path, IsOwn] : Around.search(ReadsRegistry.rtrim().str(),
                                                 Around.TargetFolder, ".cpp")) {
    Draft E(Changes.open(Path).Text);
    if (!IsOwn || !E.Text.contains(ReadsRegistry))
      continue;
    constexpr StringLiteral Test = "  if (PIC) {\n";
    size_t At = E.Text.find(ReadsRegistry) + ReadsRegistry.size();
    if (E.Text.substr(At).starts_with(Test))
      E.insert(At + Test.size(), "    " + Lines);
    else
      E.insert(At, Test.str() + Lines + "}\n");
    Changes.edit(Path, E);
    Changes.include(Path, Header);
  }
}

void Backend::declareBuilder() const {
  addBesideCreator(Changes, HeaderPath,
                   "  Error buildCodeGenPipeline" + BuildParameters.str() +
                       " override;\n");
}

void Backend::link(const Builder &Made) const {
  std::string &List = Changes.open(Around.TargetFolder + "CMakeLists.txt").Text;
  for (StringRef Component : compat::BuilderComponents)
    if (!addComponent(List, Component))
      Changes.Notes.push_back("have the backend link LLVM's " +
                              Component.str() +
                              "; its CMakeLists.txt has no LINK_COMPONENTS");
  // A folder of transforms is a component, but for the common ones above.
  for (StringRef Header : Made.Headers)
    if (Header.consume_front("llvm/Transforms/") &&
        !Header.starts_with("Utils"))
      addComponent(List, Header.take_while(isAlnum));
}
