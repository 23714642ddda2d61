#include "Run/Layouts.h"
#include "Process/ScratchFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;
namespace fs = llvm::sys::fs;

/// In place, so that the file keeps its mode and its other names.
static Error overwrite(const Twine &From, const std::string &To) {
  return fileError(To, fs::copy_file(From, To));
}

static Error standIn(const Twine &From, const std::string &To) {
  sys::DontRemoveFileOnSignal(To);
  sys::RemoveFileOnSignal(To);
  return overwrite(From, To);
}

constexpr StringLiteral FailingProgram =
    "#!/bin/sh\necho passport bench was stopped: build again >&2\nexit 1\n";

Error Layouts::adopt(const Layouts &Usual, StringRef Folder) {
  if (none_of(Usual.Links, [](const Link &L) { return fs::exists(L.Output); }))
    return createStringError("the build did not make " +
                             quote(Usual.Links.front().Output) +
                             ", as stock's does");
  for (auto [I, Theirs] : enumerate(Usual.Links)) {
    if (is_contained(map_range(Links, std::mem_fn(&Link::Output)),
                     Theirs.Output))
      continue;
    Link Own{Theirs.Output, (Folder + "/other" + Twine(I)).str(), false};
    if (std::error_code EC = fs::create_directories(Own.Folder))
      return fileError(Own.Folder, EC);
    // What it did not make must not be served by another configuration's.
    bool IsMade = fs::exists(Own.Output);
    if (Error E = IsMade ? overwrite(Own.Output, Own.Folder + "/built")
                         : writeFile(Own.Folder + "/built", FailingProgram))
      return E;
    if (IsMade)
      Doubts.push_back(
          quote(Own.Output) +
          " is not as lld linked it, so it has one layout, and its "
          "interval does not cover luck in that");
    Links.push_back(std::move(Own));
  }
  return Error::success();
}

Expected<Layouts> Layouts::collect(StringRef Folder, const Layouts *Usual) {
  Layouts All;
  std::error_code EC;
  for (fs::directory_iterator Each(Folder, EC), End; !EC && Each != End;
       Each.increment(EC)) {
    Expected<std::string> Output = readFile(Each->path() + "/output");
    if (!Output)
      return Output.takeError();
    if (!fs::is_regular_file(*Output))
      continue;
    if (Error E = overwrite(*Output, Each->path() + "/built"))
      return E;
    bool IsChanged = expectedToOptional(readFile(*Output)) !=
                     expectedToOptional(readFile(Each->path() + "/0"));
    // That step may be the very thing that another command is measured for.
    if (IsChanged && Usual)
      continue;
    if (IsChanged)
      All.Doubts.push_back(
          "the build changed " + quote(*Output) +
          " after linking it; it is measured as lld linked it");
    if (auto Stale = expectedToOptional(readFile(Each->path() + "/stale")))
      All.Doubts.push_back(
          quote(*Stale) +
          " was linked but not rebuilt, so it is the same in every "
          "configuration; --build should start from clean");
    All.Links.push_back({*Output, Each->path()});
  }
  if (Error E = Usual ? All.adopt(*Usual, Folder) : Error::success())
    return E;
  if (All.Links.empty())
    return createStringError(
        "the build left nothing where lld linked it; it must link through "
        "clang, or through flang with -fuse-ld=lld, and not move the result");
  return All;
}

Error Layouts::install(unsigned Seed) const {
  for (const Link &Each : Links)
    if (Error E =
            standIn(Each.Folder + "/" +
                        (Each.IsShuffled ? std::to_string(Seed) : "built"),
                    Each.Output))
      return E;
  return Error::success();
}

Error Layouts::spoil() const {
  ScratchFile Failing;
  Failing.write(FailingProgram);
  for (const Link &Each : Links)
    if (Error E = standIn(Failing.getPath(), Each.Output))
      return E;
  return Error::success();
}

Error Layouts::remove() const {
  for (const Link &Each : Links)
    if (std::error_code EC = fs::remove(Each.Output))
      return fileError(Each.Output, EC);
  return Error::success();
}

Error Layouts::restore() const {
  for (const Link &Each : Links) {
    if (Error E = overwrite(Each.Folder + "/built", Each.Output))
      return E;
    sys::DontRemoveFileOnSignal(Each.Output);
  }
  return Error::success();
}
