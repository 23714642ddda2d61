#include "Porter/Tree.h"
#include "Porter/PassRegistryFile.h"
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

using namespace llvm;
using namespace passport;
using namespace passport::porter;

constexpr StringLiteral MachineRegistry =
    "/include/llvm/Passes/MachinePassRegistry.def";
constexpr StringLiteral IRRegistry = "/lib/Passes/PassRegistry.def";
constexpr StringRef CodeFolders[] = {"examples", "include", "lib", "tools",
                                     "unittests"};
constexpr StringRef CodeExtensions[] = {".cpp", ".h", ".inc"};

std::optional<Tree> Tree::find(StringRef SourcePath) {
  for (StringRef Root = sys::path::parent_path(SourcePath); Root.size() > 1;
       Root = sys::path::parent_path(Root)) {
    StringRef Rest = SourcePath.drop_front(Root.size());
    if (!Rest.starts_with("/lib/") ||
        (!sys::fs::exists(Root + MachineRegistry) &&
         !sys::fs::exists(Root + IRRegistry)))
      continue;
    Tree Found;
    Found.Root = Root;
    if (Rest.consume_front("/lib/Target/") && Rest.contains('/')) {
      Found.Target = Rest.split('/').first;
      Found.TargetFolder = (Root + "/lib/Target/" + Found.Target + "/").str();
    }
    return Found;
  }
  return std::nullopt;
}

Expected<TextFile *> Tree::open(const Twine &Path) {
  auto Known = Files.find(Path.str());
  if (Known != Files.end())
    return &Known->second;
  Expected<TextFile> Read = TextFile::read(Path.str());
  if (!Read)
    return Read.takeError();
  return &(Files[Path.str()] = std::move(*Read));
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
    StringRef Stem =
        StringRef(Source.Path).drop_front(Root.size()).rsplit('.').first;
    Stem.consume_front("/lib/");
    std::string Base = Target.empty() ? Root + "/include/" : TargetFolder;
    Header =
        Target.empty() ? "llvm/" + Stem.str() : sys::path::filename(Stem).str();
    // A header that was vacated is open, and free for the new class.
    std::string Usual = Base + Header + ".h";
    Header += sys::fs::exists(Usual) && !Files.count(Usual) ? "Pass.h" : ".h";
    Path = Base + Header;
  }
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

Error porter::renameWords(TextFile &File,
                          const std::map<std::string, std::string> &Renames) {
  StringRef Text = File.Text;
  auto IsInWord = [&](size_t At) {
    return At < Text.size() && clang::isAsciiIdentifierContinue(Text[At]);
  };
  Edits E(Text);
  for (const auto &[Old, New] : Renames)
    for (size_t At = 0; (At = Text.find(Old, At)) != StringRef::npos;
         At += Old.size())
      if (!IsInWord(At - 1) && !IsInWord(At + Old.size()))
        E.replace({At, At + Old.size()}, New);
  return File.applyAndFormat(E);
}

Error Tree::forEachFile(ArrayRef<StringRef> Folders,
                        ArrayRef<StringRef> Extensions,
                        ArrayRef<std::string> Words,
                        function_ref<Error(TextFile &)> Visit) {
  for (StringRef Folder : Folders) {
    std::string Start = Root + "/" + Folder.str();
    if (Words.empty() || !sys::fs::exists(Start))
      continue;
    std::error_code EC;
    for (sys::fs::recursive_directory_iterator
             Entry(Start, EC, /*follow_symlinks=*/false),
         End;
         !EC && Entry != End; Entry.increment(EC)) {
      if (!is_contained(Extensions, sys::path::extension(Entry->path())) ||
          Entry->type() != sys::fs::file_type::regular_file)
        continue;
      auto Bytes = MemoryBuffer::getFile(Entry->path(), false,
                                         /*RequiresNullTerminator=*/false);
      if (!Bytes)
        return fileError(Entry->path(), Bytes.getError());
      if (none_of(Words, [&](StringRef W) {
            return (*Bytes)->getBuffer().contains(W);
          }))
        continue;
      Expected<TextFile *> File = open(Entry->path());
      if (Error E = File ? Visit(**File) : File.takeError())
        return E;
    }
    if (EC)
      return fileError(Start, EC);
  }
  return Error::success();
}

Expected<bool> Tree::vacate(const HeaderClass &Moved, StringRef SourcePath) {
  // The compiler may have read another copy of the header.
  std::string Own;
  bool IsShared = false;
  if (Error E = forEachFile(
          CodeFolders, CodeExtensions, Moved.Name, [&](TextFile &File) {
            if (Own.empty() && File.Original == Moved.Header.Original)
              Own = File.Path;
            else if (File.Path != SourcePath)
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
  auto Include = [&](TextFile &File) { return File.include(Header); };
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
  if (Error E = forEachFile(
          CodeFolders, CodeExtensions,
          to_vector(make_first_range(Port.Renames)),
          [&](TextFile &File) { return renameWords(File, Port.Renames); }))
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
    if (Error E = forEachFile(StringRef("test"), StringRef(".mir"), P.Argument,
                              [&](TextFile &File) {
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
