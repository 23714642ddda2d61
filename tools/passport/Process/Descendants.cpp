#include "Process/Descendants.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <map>
#include <unistd.h>

using namespace llvm;
using namespace passport;

static std::optional<Descendant> readStatus(const std::string &Folder) {
  Descendant D;
  if (!to_integer(sys::path::filename(Folder), D.ID, 10))
    return std::nullopt;
  auto Status = MemoryBuffer::getFileAsStream(Folder + "/stat");
  if (!Status)
    return std::nullopt;
  // As in "12 (name) S 7 ...". proc(5) numbers the state 3.
  SmallVector<StringRef, 52> Fields(3);
  (*Status)->getBuffer().rsplit(") ").second.split(Fields, ' ');
  if (Fields.size() <= 33 || !to_integer(Fields[4], D.Parent, 10) ||
      !to_integer(Fields[6], D.Session, 10) ||
      !to_integer(Fields[33], D.IgnoredSignals, 10))
    return std::nullopt;
  D.IsZombie = Fields[3] == "Z";
  return D;
}

std::vector<Descendant> passport::listDescendants(ArrayRef<pid_t> Spared) {
  std::map<pid_t, std::vector<Descendant>> Children;
  std::error_code EC;
  for (sys::fs::directory_iterator Entry("/proc", EC), End; !EC && Entry != End;
       Entry.increment(EC))
    if (std::optional<Descendant> D = readStatus(Entry->path());
        D && !is_contained(Spared, D->ID))
      Children[D->Parent].push_back(*D);
  std::vector<Descendant> All = Children[getpid()];
  for (size_t I = 0; I != All.size(); ++I)
    append_range(All, std::exchange(Children[All[I].ID], {}));
  return All;
}
