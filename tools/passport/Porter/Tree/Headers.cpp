// The new classes, in a tree's headers. The flags may name another
// copy of LLVM's headers than the tree's. Changes are made to the tree's, and
// are shown to the compiler in whichever it reads.

#include "Porter/Tree/Tree.h"
#include "Support/Files.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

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

void Tree::create(StringRef Path, StringRef Text) const {
  const TextFile &Like = Changes->open(SourcePath);
  Changes->create(Path,
                  makeBanner(Like.Text, sys::path::filename(Path)) + Text.str(),
                  Like.IsCRLF);
}

/// Beside the function that creates the legacy pass, or at the namespace's end.
static size_t findPlace(const LexedText &Code, const PortedPass &P,
                        const RenameMap &Renames) {
  StringRef Creator = P.Creator;
  for (const auto &[Old, New] : Renames)
    if (New == P.Creator)
      Creator = Old;
  if (std::vector<size_t> At = Code.find({Creator, "("});
      !Creator.empty() && !At.empty()) {
    // The return type may have a line to itself.
    size_t I = At.front() - (Code.token(At.front() - 1) == "*");
    return startOfLine(Code.Text, Code.Tokens[I].Begin);
  }
  std::vector<size_t> Starts = Code.find({"namespace", "llvm", "{"});
  return !Starts.empty() ? Code.Tokens[Code.findClose(Starts.back() + 2)].Begin
                         : Code.Text.size();
}

void Tree::declare(const PortedSource &Port) {
  if (all_of(Port.Passes, std::mem_fn(&PortedPass::IsShared))) {
    Header = Borrowed;
    return;
  }
  Header = Prefix + ".h";
  std::string Path = TargetFolder + Header;
  if (Target.empty() || !Changes->exists(Path)) {
    StringRef Stem = SourceStem;
    std::string Base = Target.empty() ? Root + "/include/" : TargetFolder;
    Header =
        Target.empty() ? "llvm/" + Stem.str() : sys::path::filename(Stem).str();
    // A header that was vacated is free for the new class.
    std::string Usual = Base + Header + ".h";
    // A private header of the same name may have the same guard.
    bool HasPrivate =
        Target.empty() && Changes->exists(Root + "/lib/" + Stem + ".h");
    Header +=
        HasPrivate || (Changes->exists(Usual) &&
                       (resolvePath(Usual) != Vacated || !Borrowed.empty()))
            ? "Pass.h"
            : ".h";
    Path = Base + Header;
  }
  Path = resolvePath(Path);
  if (!Changes->exists(Path)) {
    std::string Guard =
        absl::StrReplaceAll(StringRef(Header).upper(),
                            {{"/", "_"}, {".", "_"}, {"-", "_"}, {" ", "_"}});
    create(Path, absl::Substitute("#ifndef $0\n#define $0\n\n#include "
                                  "\"$1\"\n\nnamespace llvm {\n\n"
                                  "} // namespace llvm\n\n#endif // $0\n",
                                  Guard, Port.Passes.front().Headers.front()));
  }

  LexedText Code(Changes->open(Path).Text);
  Draft Edits(Code.Text);
  bool KnowsTarget = !Code.find({"class", "TargetMachine", ";"}).empty();
  std::set<size_t> Parted;
  for (const PortedPass &P : Port.Passes) {
    size_t At = findPlace(Code, P, Port.Renames);
    if (Code.Text.take_front(At).ends_with(";\n") && Parted.insert(At).second)
      Edits.insert(At, "\n");
    Edits.insert(
        At, (P.TakesTarget && !KnowsTarget ? "class TargetMachine;\n\n" : "") +
                P.Declaration + "\n");
  }
  Changes->edit(Path, Edits);
  for (const PortedPass &P : Port.Passes)
    for (const std::string &Needed : P.Headers)
      Changes->include(Path, Needed);
  Changes->include(SourcePath, Header);
}

Overlay Tree::show(const PortedSource &Port, CompileFlags &How) const {
  const std::string Elsewhere = "/passport-new-headers";
  for (const std::string &Path : Port.Declarers)
    Changes->open(Path);
  Overlay Shown;
  for (const auto &[Path, Text] : Changes->getTexts()) {
    Shown[Path] =
        Port.Renames.empty() ? Text : renameMentions(Text, Port.Renames).str();
    // The compiler would not find a new file by its own folder.
    if (StringRef Name = Path; !sys::fs::exists(Path))
      Shown[Elsewhere + "/" +
            (Name.consume_front(Root + "/include/") ? Name
                                                    : sys::path::filename(Name))
                .str()] = Shown[Path];
  }
  if (!Vacated.empty())
    Shown[VacatedAsRead] = Shown[Vacated];
  How.Flags.insert(How.Flags.begin(), "-I" + Elsewhere);
  return Shown;
}
