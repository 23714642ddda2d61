#include "Bench/WorkFolder.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;

static std::error_code makeEmptyFolder(StringRef Path) {
  std::error_code EC = sys::fs::create_directories(Path);
  if (!EC &&
      sys::fs::directory_iterator(Path, EC) != sys::fs::directory_iterator())
    return std::make_error_code(std::errc::directory_not_empty);
  return EC;
}

Expected<std::unique_ptr<WorkFolder>> WorkFolder::open(StringRef Keep) {
  SmallString<128> Root(Keep);
  if (std::error_code EC =
          Keep.empty() ? sys::fs::createUniqueDirectory("passport-bench", Root)
                       : makeEmptyFolder(Keep))
    return fileError(Root, EC);
  return std::unique_ptr<WorkFolder>(
      new WorkFolder(makeAbsolute(Root), Keep.empty()));
}

WorkFolder::~WorkFolder() {
  if (Temporary)
    (void)sys::fs::remove_directories(Root);
}

std::string WorkFolder::getPath(const Twine &Name) const {
  std::string Path = (Root + "/" + Name).str();
  if (Temporary)
    sys::RemoveFileOnSignal(Path);
  return Path;
}
