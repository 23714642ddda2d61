#include "Build/FreshObjects.h"
#include "Build/Probes.h"
#include "absl/time/clock.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport::tool;
namespace fs = llvm::sys::fs;

/// So that the result for a small tree does not depend on the clock.
constexpr size_t AlwaysSeen = 500;

static void inspect(const std::string &Path, FreshObjects &Found) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File)
    return;
  StringRef Comments, Compiler;
  for (const object::SectionRef &Section : File->getBinary()->sections())
    if (expectedToOptional(Section.getName()) == ".comment")
      Comments = expectedToOptional(Section.getContents()).value_or("");
  for (StringRef Name : split(Comments, '\0'))
    if (!Name.empty() && !Name.starts_with("Linker") &&
        (Compiler.empty() || Compiler.starts_with("GCC")))
      Compiler = Name;
  if (Compiler.empty())
    return;
  bool IsObject = File->getBinary()->isRelocatableObject();
  if (!Comments.contains("lang version " LLVM_VERSION_STRING))
    (IsObject ? Found.ForeignObject : Found.ForeignProgram) = {Path,
                                                               Compiler.str()};
  else if (!IsObject && !Comments.contains("LLD"))
    Found.NotByLld = Path;
}

FreshObjects passport::tool::findFreshObjects(sys::TimePoint<> Since,
                                              absl::Duration Budget) {
  FreshObjects Found;
  absl::Time Deadline = absl::Now() + Budget;
  std::error_code EC;
  size_t Seen = 0;
  for (fs::recursive_directory_iterator Entry(".", EC, false), End;
       Entry != End && (++Seen <= AlwaysSeen || absl::Now() < Deadline);
       Entry.increment(EC)) {
    ErrorOr<fs::basic_file_status> Status = Entry->status();
    if (Status && fs::is_regular_file(*Status) &&
        Status->getLastModificationTime() >= Since &&
        !isProbe(Entry->path(), "."))
      inspect(Entry->path().substr(2), Found);
  }
  return Found;
}
