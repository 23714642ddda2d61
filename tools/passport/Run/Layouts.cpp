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

Expected<Layouts> Layouts::collect(StringRef Folder) {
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
    if (expectedToOptional(readFile(*Output)) !=
        expectedToOptional(readFile(Each->path() + "/0")))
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
  if (All.Links.empty())
    return createStringError(
        "the build left nothing where lld linked it; it must link through "
        "clang, or through flang with -fuse-ld=lld, and not move the result");
  return All;
}

Error Layouts::install(unsigned Seed) const {
  for (const Link &Each : Links)
    if (Error E = standIn(Each.Folder + "/" + Twine(Seed), Each.Output))
      return E;
  return Error::success();
}

Error Layouts::spoil() const {
  ScratchFile Failing;
  Failing.write(
      "#!/bin/sh\necho passport bench was stopped: build again >&2\nexit 1\n");
  for (const Link &Each : Links)
    if (Error E = standIn(Failing.getPath(), Each.Output))
      return E;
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
