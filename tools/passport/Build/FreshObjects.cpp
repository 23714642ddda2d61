#include "Build/FreshObjects.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport::tool;
namespace fs = llvm::sys::fs;

/// The current folder may be a whole disk.
constexpr size_t MaxFiles = 200000;

static std::string readCompiler(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File)
    return "";
  StringRef Found;
  for (const object::SectionRef &Section : File->getBinary()->sections()) {
    if (expectedToOptional(Section.getName()) != ".comment")
      continue;
    // A program also names the GCC that built its start files.
    for (StringRef Name :
         split(expectedToOptional(Section.getContents()).value_or(""), '\0'))
      if (!Name.empty() && !Name.starts_with("Linker") &&
          (Found.empty() || Found.starts_with("GCC")))
        Found = Name;
  }
  return Found.str();
}

std::optional<FreshObject>
passport::tool::findFreshObject(sys::TimePoint<> Start) {
  std::error_code EC;
  size_t Seen = 0;
  for (fs::recursive_directory_iterator Entry(".", EC, false), End;
       Entry != End && ++Seen < MaxFiles; Entry.increment(EC)) {
    ErrorOr<fs::basic_file_status> Status = Entry->status();
    if (!Status || !fs::is_regular_file(*Status) ||
        Status->getLastModificationTime() < Start)
      continue;
    if (std::string Compiler = readCompiler(Entry->path()); !Compiler.empty())
      return FreshObject{Entry->path().substr(2), Compiler};
  }
  return std::nullopt;
}
