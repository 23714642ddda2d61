#include "Build/FreshObjects.h"
#include "Build/Probes.h"
#include "absl/time/clock.h"
#include "set"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/COFF.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace passport::tool;
namespace fs = llvm::sys::fs;

/// So that the result for a small tree does not depend on the clock.
constexpr size_t AlwaysSeen = 500;

namespace {

class Inspection {
public:
  explicit Inspection(const SourceCounts *Reported) : Reported(Reported) {}

  void inspect(const std::string &Path);
  /// Call it for every file, fresh or not.
  void notice(StringRef Path);
  /// Call it if every file has been noticed.
  void judgePrograms();

  FreshObjects Found;

private:
  void inspect(const std::string &Path, const object::ObjectFile &File,
               bool IsMember);

  const SourceCounts *Reported;
  /// By a source that no compiler reported, a program that has its code, and
  /// what it would be a sign of.
  StringMap<std::pair<FreshObjects::File, FreshObjects::File *>> Linked;
  /// By the name of a source, a hash of each object that was made from one.
  StringMap<std::set<uint64_t>> Compiled;
  /// The names of files, and those of objects up to their first dot.
  StringSet<> Names, Objects;
};

} // namespace

static std::vector<std::string> listSources(const object::ObjectFile &File) {
  std::vector<std::string> Sources;
  for (const object::SymbolRef &Symbol : File.symbols()) {
    if (expectedToOptional(Symbol.getType()) != object::SymbolRef::ST_File)
      continue;
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    if (const auto *COFF = dyn_cast<object::COFFObjectFile>(&File))
      Name = toStringRef(COFF->getSymbolAuxData(COFF->getCOFFSymbol(Symbol)))
                 .rtrim('\0');
    // LTO and flang name a module after no source.
    Name = sys::path::filename(Name);
    if (sys::path::has_extension(Name) && !Name.ends_with(".o"))
      Sources.push_back(Name.str());
  }
  return Sources;
}

void Inspection::inspect(const std::string &Path) {
  auto Opened = expectedToOptional(object::createBinary(Path));
  const object::Binary *Whole = Opened ? Opened->getBinary() : nullptr;
  if (const auto *File = dyn_cast_or_null<object::ObjectFile>(Whole))
    inspect(Path, *File, /*IsMember=*/false);
  if (const auto *Library = dyn_cast_or_null<object::Archive>(Whole)) {
    Error E = Error::success();
    for (const object::Archive::Child &Each : Library->children(E))
      if (auto Member = expectedToOptional(Each.getAsBinary()))
        if (const auto *File = dyn_cast<object::ObjectFile>(Member->get()))
          inspect(Path, *File, /*IsMember=*/true);
    consumeError(std::move(E));
  }
}

void Inspection::inspect(const std::string &Path,
                         const object::ObjectFile &File, bool IsMember) {
  StringRef Comments, Compiler;
  for (const object::SectionRef &Section : File.sections())
    if (expectedToOptional(Section.getName()) == ".comment")
      Comments = expectedToOptional(Section.getContents()).value_or("");
  for (StringRef Name : split(Comments, '\0'))
    if (!Name.empty() && !Name.starts_with("Linker") &&
        (Compiler.empty() || Compiler.starts_with("GCC")))
      Compiler = Name;
  // COFF does not say who made it.
  if (Compiler.empty() && !File.isCOFF())
    return;
  bool IsObject = File.isRelocatableObject();
  FreshObjects::File Made{Path, Compiler.str()};
  bool IsForeign = !Compiler.empty() &&
                   !Comments.contains("lang version " LLVM_VERSION_STRING);
  if (IsForeign)
    (IsObject ? Found.ForeignObject : Found.ForeignProgram) = Made;
  else if (!IsObject && File.isELF() && !Comments.contains("LLD"))
    Found.NotByLld = Path;
  // A library's members may be from an earlier build.
  if (!Reported || IsMember)
    return;
  std::vector<std::string> Sources = listSources(File);
  // An object of several sources was linked, perhaps from older ones.
  if (IsObject && Sources.size() == 1 && !Comments.contains("GCC") &&
      !IsForeign) {
    std::set<uint64_t> &Distinct = Compiled[Sources[0]];
    Distinct.insert(xxh3_64bits(File.getData()));
    if (Distinct.size() > Reported->lookup(Sources[0]))
      Found.Unreached = Made;
  }
  for (const std::string &Source : Sources)
    if (!Reported->contains(Source))
      Linked[Source] = {Made,
                        IsForeign ? &Found.ForeignObject : &Found.Unreached};
}

void Inspection::notice(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  Names.insert(Name);
  if (is_contained({".o", ".obj", ".lo"}, sys::path::extension(Name)))
    Objects.insert(Name.split('.').first);
}

/// A source that is here, and has no object from an earlier build, was compiled
/// and linked in one step.
void Inspection::judgePrograms() {
  for (const auto &[Source, Program] : Linked)
    if (Program.second->Path.empty() && Names.contains(Source) &&
        none_of(Objects.keys(),
                [Stem = Source.split('.').first](StringRef Object) {
                  return Object.ends_with(Stem);
                }))
      *Program.second = Program.first;
}

FreshObjects passport::tool::findFreshObjects(sys::TimePoint<> Since,
                                              absl::Duration Budget,
                                              const SourceCounts *Reported) {
  Inspection Look(Reported);
  absl::Time Deadline = absl::Now() + Budget;
  std::error_code EC;
  size_t Seen = 0;
  for (fs::recursive_directory_iterator Entry(".", EC, false), End;
       Entry != End; Entry.increment(EC)) {
    if (++Seen > AlwaysSeen && absl::Now() > Deadline)
      return Look.Found;
    Look.notice(Entry->path());
    ErrorOr<fs::basic_file_status> Status = Entry->status();
    if (Status && fs::is_regular_file(*Status) &&
        Status->getLastModificationTime() >= Since &&
        !isProbe(Entry->path(), "."))
      Look.inspect(Entry->path().substr(2));
  }
  Look.judgePrograms();
  return Look.Found;
}
