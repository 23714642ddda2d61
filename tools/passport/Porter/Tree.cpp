#include "Porter/Tree.h"
#include "Porter/Callers.h"
#include "Porter/PassRegistryFile.h"
#include "Porter/Repository.h"
#include "Porter/TestTwins.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace passport;
using namespace passport::porter;

constexpr StringLiteral MachineRegistry =
    "/include/llvm/Passes/MachinePassRegistry.def";
constexpr StringLiteral IRRegistry = "/lib/Passes/PassRegistry.def";
constexpr StringRef CodeExtensions[] = {
    ".c++", ".cc",  ".cpp", ".cppm", ".cu",  ".cxx", ".def", ".h",   ".h++",
    ".hh",  ".hpp", ".hxx", ".in",   ".inc", ".inl", ".ipp", ".ixx", ".mm",
    ".tcc", ".td",  ".c",   ".cp",   ".hip", ".tpp", ".txx", ".cuh"};

std::optional<Tree> Tree::find(StringRef SourcePath) {
  // A backend may be a link into the tree, so the user's name for it comes
  // first.
  SmallString<128> Named(makeAbsolute(SourcePath));
  sys::path::remove_dots(Named, /*remove_dot_dot=*/true);
  std::string Real = resolvePath(SourcePath);
  for (StringRef Path : {Named.str(), StringRef(Real)}) {
    if (resolvePath(Path) != Real)
      continue;
    for (StringRef Root = sys::path::parent_path(Path); Root.size() > 1;
         Root = sys::path::parent_path(Root)) {
      StringRef Rest = Path.drop_front(Root.size());
      if (!Rest.consume_front("/lib/") || !isTree(Root))
        continue;
      Tree Found;
      Found.Root = resolvePath(Root);
      Found.SourceStem = Rest.rsplit('.').first;
      if (Rest.consume_front("Target/") && Rest.contains('/')) {
        Found.Target = Rest.split('/').first;
        Found.TargetFolder = Found.Root + "/lib/Target/" + Found.Target + "/";
      }
      return Found;
    }
  }
  return std::nullopt;
}

std::string porter::findRoot(StringRef SourcePath) {
  std::optional<Tree> Around = Tree::find(SourcePath);
  return Around ? Around->Root
                : sys::path::parent_path(resolvePath(SourcePath)).str();
}

Expected<TextFile *> Tree::open(const Twine &Path) {
  auto Known = Files.find(resolvePath(Path));
  if (Known != Files.end())
    return &Known->second;
  Expected<TextFile> Read = TextFile::read(Path.str());
  if (!Read)
    return Read.takeError();
  TextFile &Slot = Files[Read->Path];
  return &(Slot = std::move(*Read));
}

std::vector<std::string> Tree::getRegistries(Unit On) const {
  std::vector<std::string> Paths = {Root + MachineRegistry.str()};
  if (!Target.empty())
    Paths = {TargetFolder + Target + "PassRegistry.def"};
  else if (On == Unit::Function)
    Paths.push_back(Root + IRRegistry.str());
  erase_if(Paths, [](const std::string &P) { return !sys::fs::exists(P); });
  return Paths;
}

std::string Tree::findName(const PortedPass &P) {
  std::string Usual =
      (StringRef(P.NewClass).starts_with(Target) ? "" : Target) + P.NewClass;
  for (const std::string &Path : getRegistries(Unit::MachineFunction))
    if (std::optional<TextFile *> File = expectedToOptional(open(Path)))
      if (std::optional<DummyEntry> Dummy =
              findDummy((*File)->Text, P.Argument, {Usual, P.OldClass})) {
        // The dummy stays until a person registers the pass.
        if (P.canBeRegistered())
          return Dummy->Class;
        if (Dummy->Class == Usual)
          return StringRef(Usual).rsplit("Pass").first.str() + "NewPMPass";
      }
  return Usual;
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
static size_t findPlace(StringRef Text, const PortedPass &P,
                        const Rendering &Port) {
  for (const auto &[Old, New] : Port.Renames)
    if (size_t At = Text.find(Old + "(");
        New == P.Creator && At != StringRef::npos) {
      At = startOfLine(Text, At);
      // The return type may have a line to itself.
      return Text.take_front(At).rtrim().ends_with("*")
                 ? startOfLine(Text, At - 1)
                 : At;
    }
  size_t End = Text.rfind("\n}");
  return End == StringRef::npos ? Text.size() : End + 1;
}

Error Tree::declare(const Rendering &Port, TextFile &Source) {
  Header = Target + ".h";
  std::string Path = TargetFolder + Header;
  if (Target.empty() || !sys::fs::exists(Path)) {
    StringRef Stem = SourceStem;
    std::string Base = Target.empty() ? Root + "/include/" : TargetFolder;
    Header =
        Target.empty() ? "llvm/" + Stem.str() : sys::path::filename(Stem).str();
    // A header that was vacated is open, and free for the new class.
    std::string Usual = Base + Header + ".h";
    Header += sys::fs::exists(Usual) && !Files.count(resolvePath(Usual))
                  ? "Pass.h"
                  : ".h";
    Path = Base + Header;
  }
  Path = resolvePath(Path);
  if (!sys::fs::exists(Path)) {
    std::string Guard =
        absl::StrReplaceAll(StringRef(Header).upper(),
                            {{"/", "_"}, {".", "_"}, {"-", "_"}, {" ", "_"}});
    Files[Path] = {
        Path,
        absl::Substitute("$0#ifndef $1\n#define $1\n\n#include "
                         "\"$2\"\n\nnamespace llvm {\n\n"
                         "} // namespace llvm\n\n#endif // $1\n",
                         makeBanner(Source.Text, sys::path::filename(Path)),
                         Guard, Port.Passes.front().Headers.front()),
        std::nullopt, Source.IsCRLF};
  }

  Expected<TextFile *> File = open(Path);
  if (!File)
    return File.takeError();
  StringRef Text = (*File)->Text;
  Edits E(Text);
  for (const PortedPass &P : Port.Passes) {
    if (P.TakesTarget && !Text.contains("class TargetMachine;"))
      E.insert(findPlace(Text, P, Port), "class TargetMachine;\n\n");
    E.insert(findPlace(Text, P, Port), P.Declaration + "\n");
  }
  if (Error Failure = (*File)->applyAndFormat(E))
    return Failure;
  for (const PortedPass &P : Port.Passes)
    for (const std::string &Needed : P.Headers)
      if (Error Failure = (*File)->include(Needed))
        return Failure;
  return Source.include(Header);
}

Error Tree::forEachFile(StringRef Folder, ArrayRef<StringRef> Extensions,
                        ArrayRef<std::string> Words,
                        function_ref<Error(TextFile &, bool IsOwn)> Visit) {
  auto Look = [&](StringRef Path, bool IsOwn) -> Error {
    if (!is_contained(Extensions, sys::path::extension(Path).lower()))
      return Error::success();
    auto Bytes =
        MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false);
    if (!Bytes)
      return IsOwn ? fileError(Path, Bytes.getError()) : Error::success();
    if (none_of(Words,
                [&](StringRef W) { return (*Bytes)->getBuffer().contains(W); }))
      return Error::success();
    Expected<TextFile *> File = open(Path);
    return File ? Visit(**File, IsOwn) : File.takeError();
  };
  if (Words.empty())
    return Error::success();
  return Folder.empty() ? visitRepository(Root, Look)
                        : visitFolder(Root, Root + "/" + Folder.str(), Look);
}

Error Tree::renameCallers(const Rendering &Port,
                          std::vector<std::string> &Notes) {
  std::map<TextFile *, bool> Found;
  if (Error E = forEachFile("", CodeExtensions, listCallerWords(Port.Renames),
                            [&](TextFile &File, bool IsOwn) {
                              Found[&File] |= IsOwn;
                              return Error::success();
                            }))
    return E;
  // A project beside the tree may have a function of the same name.
  bool HasNamesake = any_of(make_first_range(Found), [&](TextFile *File) {
    return !isUnder(File->Path, Root) &&
           declaresNamesake(File->Text, Port.Renames);
  });
  for (auto &[Path, File] : Files) {
    if (!Found.count(&File))
      continue;
    if (Found[&File])
      if (Error E = renameWords(File, Port.Renames,
                                HasNamesake && !isUnder(Path, Root)))
        return E;
    for (const auto &[Old, New] : findLeftWords(File.Text, Port.Renames))
      Notes.push_back((Twine(quote(Path)) + " still has " + Old +
                       "; if it means this pass's, make that " + New)
                          .str());
  }
  return Error::success();
}

Expected<bool> Tree::vacate(const HeaderClass &Moved, StringRef SourcePath) {
  // The compiler may have read another copy of the header.
  std::string Own;
  bool IsShared = false;
  if (Error E = forEachFile(
          "", CodeExtensions, Moved.Name, [&](TextFile &File, bool IsOwn) {
            if (IsOwn && Own.empty() && File.Original == Moved.Header.Original)
              Own = File.Path;
            else if (File.Path != SourcePath && File.Path != Own)
              IsShared |= hasIdentifier(File.Text, Moved.Name);
            return Error::success();
          }))
    return E;
  if (IsShared || Own.empty())
    return false;
  Files[Own].Text = Moved.Header.Text;
  return true;
}

Error Tree::enter(const PortedPass &P, StringRef Registry) {
  Expected<TextFile *> File = open(Registry);
  if (!File)
    return File.takeError();
  // IR passes are in the machine registry only if the pipeline builder adds
  // them.
  StringRef Class = P.NewClass;
  if (P.On == Unit::Function && Registry.ends_with(MachineRegistry) &&
      !findDummy((*File)->Text, P.Argument, Class))
    return Error::success();
  StringRef Machine = Target.empty() ? "*TM" : "*this";
  (*File)->Text = addEntry((*File)->Text,
                           P.On == Unit::Function ? "FUNCTION_PASS"
                                                  : "MACHINE_FUNCTION_PASS",
                           P.Argument, Class, P.TakesTarget ? Machine : "");
  return Error::success();
}

Error Tree::includeWhereUsed(const PortedPass &P) {
  auto Include = [&](TextFile &File, bool = true) {
    return File.include(Header);
  };
  if (!Target.empty())
    return forEachFile(
        StringRef(TargetFolder).drop_front(Root.size() + 1).drop_back(),
        StringRef(".cpp"), Target + "PassRegistry.def\"", Include);
  for (StringRef User : {"/lib/Passes/PassBuilder.cpp",
                         "/include/llvm/Passes/CodeGenPassBuilder.h"}) {
    if (!sys::fs::exists(Root + User))
      continue;
    Expected<TextFile *> File = open(Root + User);
    if (!File)
      return File.takeError();
    if (User.ends_with(".cpp") ||
        StringRef((*File)->Text).contains(P.NewClass + "("))
      if (Error E = Include(**File))
        return E;
  }
  return Error::success();
}

Error Tree::connect(const Rendering &Port, std::vector<std::string> &Notes) {
  if (Error E = renameCallers(Port, Notes))
    return E;

  for (const PortedPass &P : Port.Passes) {
    std::vector<std::string> Registries = getRegistries(P.On);
    if (Registries.empty() || !P.canBeRegistered()) {
      Notes.push_back(
          P.NewClass + " is in no registry, so -passes= does not know it: " +
          (Registries.empty() ? "there is no " + Target + "PassRegistry.def"
                              : "its constructor needs arguments"));
      continue;
    }
    for (const std::string &Registry : Registries)
      if (Error E = enter(P, Registry))
        return E;
    if (Error E = includeWhereUsed(P))
      return E;
    if (P.On != Unit::MachineFunction)
      continue;
    unsigned Twins = 0;
    if (Error E = forEachFile("test", StringRef(".mir"), P.Argument,
                              [&](TextFile &File, bool IsOwn) {
                                if (IsOwn)
                                  Twins += addTestTwins(File.Text, P.Argument,
                                                        P.NeedsProfile);
                                return Error::success();
                              }))
      return E;
    if (Twins)
      Notes.push_back("the tests have " + countOf(Twins, "new RUN line") +
                      " for " + quote(P.Argument) +
                      "; run them once the tree is built");
  }
  return Error::success();
}

std::vector<TextFile> Tree::getChangedFiles() const {
  std::vector<TextFile> Changed;
  copy_if(make_second_range(Files), std::back_inserter(Changed),
          std::mem_fn(&TextFile::isChanged));
  return Changed;
}
