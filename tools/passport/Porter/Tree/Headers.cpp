// The classes that enter and leave a tree's headers. The flags may name another
// copy of LLVM's headers than the tree's. Changes are made to the tree's, and
// are shown to the compiler in whichever it reads.

#include "Porter/Tree/Tree.h"
#include "Support/Files.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

/// Before the first declaration that names the class, outside any namespace.
static size_t findDestination(const Source &S, StringRef Name) {
  const clang::Decl *First =
      *llvm::find_if(S.TopLevel, [&](const clang::Decl *D) {
        return D == S.TopLevel.back() || S.hasToken(S.spanOf(*D), Name);
      });
  return startOfLine(S.Text,
                     withComments(S.Text, S.spanOf(*outermost(First))).Begin);
}

bool Tree::moveClass(const Source &S, const LegacyPass &P) {
  clang::SourceLocation Begin = P.Class->getBeginLoc();
  if (Begin.isMacroID() || !isLLVM(P.Class, P.getName()))
    return false;
  StringRef Bytes = S.SM.getBufferData(S.SM.getFileID(Begin));
  std::string Own;
  for (const auto &[Path, IsOwn] : search(P.getName().str())) {
    const TextFile &File = Changes->open(Path);
    if (IsOwn && Own.empty() && File.Original == Bytes)
      Own = Path;
    else if (Path != SourcePath &&
             !LexedText(File.Text).find(P.getName()).empty())
      return false;
  }
  if (Own.empty())
    return false;

  // By tokens, as the compiler's offsets count a CRLF twice.
  LexedText AsRead(Bytes);
  std::string &Text = Changes->open(Own).Text;
  LexedText Code(Text);
  Span Class = S.spanOf(P.Class->getSourceRange());
  Class = {Code.Tokens[AsRead.tokenAt(Class.Begin)].Begin,
           Code.Tokens[AsRead.tokenAt(Class.End)].End};
  Class = wholeLines(Text, withComments(Text, Class));
  if (any_of(Code.find(P.getName()),
             [&](size_t I) { return !Class.contains(Code.Tokens[I].Begin); }))
    return false;

  Changes->open(SourcePath)
      .Text.insert(findDestination(S, P.getName()),
                   "namespace llvm {\n" + Code.textOf(Class).str() +
                       "} // namespace llvm\n\n");
  Text.erase(Class.Begin, Class.End - Class.Begin);
  Vacated = Own;
  VacatedAsRead = S.pathOf(*P.Class);
  return true;
}

/// The licence, as the source has it.
static std::string makeBanner(StringRef Source, StringRef Name) {
  size_t Licence = Source.take_front(1000).find("SPDX-License-Identifier");
  if (!Source.starts_with("//===") || Licence == StringRef::npos)
    return "";
  std::string Head = ("//===- " + Name + " ").str(),
              Tail = "-*- C++ -*-===//\n";
  Head.resize(std::max(Head.size(), 81 - Tail.size()), '-');
  return Head + Tail +
         Source.slice(endOfLine(Source, 0), endOfLine(Source, Licence)).str() +
         "//\n//===" + std::string(70, '-') + "===//\n\n";
}

/// Beside the function that creates the legacy pass, or at the namespace's end.
static size_t findPlace(const LexedText &Code, const PortedPass &P,
                        const RenameMap &Renames) {
  for (const auto &[Old, New] : Renames)
    if (std::vector<size_t> At = Code.find({Old, "("});
        New == P.Creator && !At.empty()) {
      // The return type may have a line to itself.
      size_t I = At.front() - (Code.token(At.front() - 1) == "*");
      return startOfLine(Code.Text, Code.Tokens[I].Begin);
    }
  std::vector<size_t> Starts = Code.find({"namespace", "llvm", "{"});
  int Depth = 0;
  for (size_t I = Starts.empty() ? Code.Tokens.size() : Starts.back() + 2;
       I != Code.Tokens.size(); ++I) {
    Depth += (Code.token(I) == "{") - (Code.token(I) == "}");
    if (!Depth)
      return Code.Tokens[I].Begin;
  }
  return Code.Text.size();
}

void Tree::declare(const PortedSource &Port) {
  Header = Target + ".h";
  std::string Path = TargetFolder + Header;
  if (Target.empty() || !sys::fs::exists(Path)) {
    StringRef Stem = SourceStem;
    std::string Base = Target.empty() ? Root + "/include/" : TargetFolder;
    Header =
        Target.empty() ? "llvm/" + Stem.str() : sys::path::filename(Stem).str();
    // A header that was vacated is free for the new class.
    std::string Usual = Base + Header + ".h";
    Header += sys::fs::exists(Usual) && resolvePath(Usual) != Vacated ? "Pass.h"
                                                                      : ".h";
    Path = Base + Header;
  }
  Path = resolvePath(Path);
  if (!sys::fs::exists(Path)) {
    std::string Guard =
        absl::StrReplaceAll(StringRef(Header).upper(),
                            {{"/", "_"}, {".", "_"}, {"-", "_"}, {" ", "_"}});
    const TextFile &Like = Changes->open(SourcePath);
    Changes->create(
        Path,
        absl::Substitute("$0#ifndef $1\n#define $1\n\n#include "
                         "\"$2\"\n\nnamespace llvm {\n\n"
                         "} // namespace llvm\n\n#endif // $1\n",
                         makeBanner(Like.Text, sys::path::filename(Path)),
                         Guard, Port.Passes.front().Headers.front()),
        Like.IsCRLF);
  }

  LexedText Code(Changes->open(Path).Text);
  Draft Edits(Code.Text);
  bool KnowsTarget = !Code.find({"class", "TargetMachine", ";"}).empty();
  for (const PortedPass &P : Port.Passes)
    Edits.insert(
        findPlace(Code, P, Port.Renames),
        (P.TakesTarget && !KnowsTarget ? "class TargetMachine;\n\n" : "") +
            P.Declaration + "\n");
  Changes->edit(Path, Edits);
  for (const PortedPass &P : Port.Passes)
    for (const std::string &Needed : P.Headers)
      Changes->include(Path, Needed);
  Changes->include(SourcePath, Header);
}

std::pair<Overlay, std::string> Tree::show(const PortedSource &Port) const {
  const std::string Elsewhere = "/passport-new-headers";
  for (const std::string &Path : Port.Declarers)
    Changes->open(Path);
  Overlay Shown;
  for (const auto &[Path, Text] : Changes->getTexts()) {
    Shown[Path] = renameMentions(Text, Port.Renames).str();
    if (StringRef(Path).ends_with("/" + Header) && !sys::fs::exists(Path))
      Shown[Elsewhere + "/" + Header] = Shown[Path];
  }
  if (!Vacated.empty())
    Shown[VacatedAsRead] = Shown[Vacated];
  return {std::move(Shown), "-I" + Elsewhere};
}
