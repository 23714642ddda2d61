#include "Porter/Prove/LLVMBuild.h"
#include "Process/Process.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace passport;
using namespace passport::porter;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Expected<std::optional<LLVMBuild>> LLVMBuild::open(StringRef Build) {
  LLVMBuild Made;
  Made.Folder = makeAbsolute(Build);
  if (!fs::is_directory(Build))
    Made.Folder = path::parent_path(Made.Folder).str();
  if (Build.empty() || !fs::exists(Made.Folder + "/tools/llc/CMakeFiles"))
    return std::nullopt;
  if (!fs::can_execute(Made.getTools() + "/llc"))
    return fileError(Build, "a proof needs its llc; build that first");
  if (Error E = Made.readLink())
    return E;
  return Made;
}

Error LLVMBuild::readLink() {
  // Make has a file for each link, and Ninja is asked.
  std::string Text;
  if (fs::exists(Folder + "/build.ninja")) {
    LinkFolder = Folder;
    std::vector<std::string> Command = enter(Folder);
    append_values(Command, "ninja", "-t", "commands", "-s", "bin/llc");
    Expected<Output> Said = execute(Command);
    if (!Said)
      return Said.takeError();
    if (Said->Status)
      return fileError(Folder, Said->getHeadline());
    Text = Said->Out;
  } else {
    LinkFolder = Folder + "/tools/llc";
    if (Error E = readText(LinkFolder + "/CMakeFiles/llc.dir/link.txt")
                      .moveInto(Text))
      return E;
  }
  for (StringRef Step : split(Text, " && ")) {
    Link = splitCommandLine(Step);
    auto Flag = find(Link, "-o");
    if (Link.end() - Flag < 2)
      continue;
    Link.erase(Flag, Flag + 2);
    // The linker would write this one into the build.
    for (size_t I = Link.size(); I-- > 1;)
      if (StringRef(Link[I]).contains("--dependency-file="))
        Link.erase(Link.begin() + ptrdiff_t(I - (Link[I - 1] == "-Xlinker")),
                   Link.begin() + ptrdiff_t(I + 1));
    return Error::success();
  }
  return fileError(Folder, "it has no command that links llc");
}

/// The entries of \p Folder, in order.
static std::set<std::string> list(const Twine &Folder) {
  std::set<std::string> Paths;
  std::error_code EC;
  for (fs::directory_iterator Entry(Folder, EC), End; !EC && Entry != End;
       Entry.increment(EC))
    Paths.insert(Entry->path());
  return Paths;
}

Expected<std::vector<std::string>>
LLVMBuild::findTests(StringRef Root, StringRef Target) const {
  std::set<std::string> Targets = {Target.str()};
  if (Target.empty())
    Targets = list(Folder + "/lib/Target");
  std::vector<std::string> Tests;
  // Their names may differ in case.
  for (const std::string &Each : list(Root + "/test/CodeGen"))
    if (any_of(Targets, [&](StringRef Name) {
          return path::filename(Name).equals_insensitive(path::filename(Each));
        }))
      Tests.push_back(Each);
  if (Tests.empty())
    return fileError((Root + "/test/CodeGen").str(),
                     "it has no folder for the target; name the tests, as in "
                     "--prove=FOLDER --lit");
  return Tests;
}

bool LLVMBuild::holds(StringRef Object) const {
  // CMake keeps a library's objects in CMakeFiles/NAME.dir.
  StringRef Name = Object.rsplit("CMakeFiles/").second.split(".dir/").first;
  Name.consume_front("obj.");
  return any_of(Link, [&](StringRef Word) {
    return path::filename(Word) == ("lib" + Name + ".a").str();
  });
}

bool LLVMBuild::names(StringRef Object) const {
  return is_contained(Link, Object);
}

Error LLVMBuild::link(ArrayRef<std::string> First, StringRef Output,
                      ArrayRef<std::string> Replaced) const {
  auto Libraries =
      find_if(Link, [](StringRef Word) { return Word.ends_with(".a"); });
  std::vector<std::string> Command = enter(LinkFolder);
  Command.insert(Command.end(), Link.begin(), Libraries);
  erase_if(Command,
           [&](StringRef Word) { return is_contained(Replaced, Word); });
  append_range(Command, First);
  Command.insert(Command.end(), Libraries, Link.end());
  append_values(Command, "-o", Output.str());
  Expected<passport::Output> Said = execute(Command);
  if (!Said || !Said->Status)
    return Said.takeError();
  return createStringError(
      "cannot link llc with the pass; if its build is out of date, make llc "
      "there first: " +
      Said->getHeadline());
}
