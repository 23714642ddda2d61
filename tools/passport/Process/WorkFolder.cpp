#include "Process/WorkFolder.h"
#include "Process/Shutdown.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;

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
          Keep.empty() ? sys::fs::createUniqueDirectory("passport", Root)
                       : makeEmptyFolder(Keep))
    return fileError(Root, EC);
  if (Keep.empty())
    removeOnShutdown(makeAbsolute(Root));
  return std::unique_ptr<WorkFolder>(
      new WorkFolder(makeAbsolute(Root), Keep.empty()));
}

WorkFolder::~WorkFolder() {
  if (Temporary)
    (void)sys::fs::remove_directories(Root);
}
