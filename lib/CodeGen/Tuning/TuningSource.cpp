#include "Tuning/TuningSource.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Tuning/Identity.h"
#include "Tuning/TuningParser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace passport;

/// A piece is small enough to stay in the processor's cache.
constexpr size_t StartSize = 1 << 10, PieceSize = 64 << 10;

static Error cannotLoad(StringRef Path, Error E) {
  return createStringError("-passport-tuning: cannot load " + quote(Path) +
                           ": " + toString(std::move(E)));
}

Expected<std::shared_ptr<const TuningSource>>
TuningSource::open(StringRef Path) {
  int FD = -1;
  if (Error E = checkInput(Path, MaxTuningFileSize))
    return cannotLoad(Path, std::move(E));
  if (std::error_code EC = sys::fs::openFileForRead(Path, FD))
    return cannotLoad(Path, errorCodeToError(EC));
  std::shared_ptr<const TuningSource> Source(new TuningSource(Path, FD));
  if (Error E = Source->scan({}, /*StartOnly=*/true).takeError())
    return cannotLoad(Path, std::move(E));
  return Source;
}

TuningSource::~TuningSource() { (void)sys::fs::closeFile(FD); }

Expected<Tuning> TuningSource::scan(const StringSet<> &Stems,
                                    bool StartOnly) const {
  TuningParser Parser(&Stems);
  SmallVector<char, 0> Piece;
  Piece.resize_for_overwrite(StartOnly ? StartSize : PieceSize);
  for (uint64_t Offset = 0;;) {
    Expected<size_t> Size = sys::fs::readNativeFileSlice(FD, Piece, Offset);
    if (!Size)
      return Size.takeError();
    StringRef Lines(Piece.data(), *Size);
    // A regular file gives a short read only at its end.
    bool IsLast = *Size < Piece.size();
    if (!IsLast)
      Lines = Lines.take_front(Lines.rfind('\n') + 1);
    if (Error E = Parser.addLines(Lines))
      return E;
    if (StartOnly && Parser.hasHeader())
      return Tuning();
    if (IsLast)
      return std::move(Parser).finish();
    if (Lines.empty())
      Piece.resize_for_overwrite(2 * Piece.size());
    Offset += Lines.size();
  }
}

Expected<Tuning> TuningSource::read(const StringSet<> &Stems) const {
  Expected<Tuning> Part = scan(Stems, /*StartOnly=*/false);
  if (!Part)
    return cannotLoad(Path, Part.takeError());
  return Part;
}

bool passport::isTunedFor(const Tuning &File, const Triple &Target) {
  return File.Targets.empty() ||
         any_of(File.Targets, [&](const std::string &Name) {
           return Name == Target.str() ||
                  Triple(Name).getArch() == Target.getArch();
         });
}

std::string passport::describeMismatch(const Tuning &File,
                                       const Triple &Target) {
  if (!isTunedFor(File, Target))
    return "the tuning file is for " + quote(join(File.Targets, ", ")) +
           ", so it does not apply to " + Target.str();
  if (!File.Releases.empty() && !File.Releases.count(LLVM_VERSION_STRING))
    return "the tuning file is from LLVM " + quote(join(File.Releases, ", ")) +
           ", and may gain less under " LLVM_VERSION_STRING "; tune again";
  return "";
}

/// A file may spell a name in either format's way.
static void addStems(StringRef KeyName, StringSet<> &Stems) {
  Stems.insert(getStem(KeyName));
  if (KeyName.contains('\\'))
    Stems.insert(getStem(getReadableName(KeyName)));
}

TunedModule::TunedModule(std::shared_ptr<const TuningSource> Source,
                         const Module &M, ErrorHandler OnError)
    : Source(std::move(Source)), OnError(std::move(OnError)) {
  for (const Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    Shapes.try_emplace(&F, measureShape(F));
    addStems(getKeyName(F.getName()), Stems);
  }
  read(Stems);
}

void TunedModule::read(const StringSet<> &Wanted) {
  Expected<Tuning> Part = Source->read(Wanted);
  if (!Part)
    return OnError(Part.takeError());
  File.Functions.merge(Part->Functions);
  File.Policies.merge(Part->Policies);
  File.Releases = std::move(Part->Releases);
  File.Targets = std::move(Part->Targets);
}

std::optional<Shape> TunedModule::getShape(const Function &F) const {
  auto Found = Shapes.find(&F);
  return Found == Shapes.end() ? std::nullopt : std::optional(Found->second);
}

SmallVector<const TunedModule::Row *, 2>
TunedModule::findNamesakes(const Function &F) {
  std::string Name = getKeyName(F.getName());
  StringRef Stem = getStem(Name);
  if (Stems.insert(Stem).second) {
    StringSet<> Late;
    addStems(Name, Late);
    read(Late);
  }
  // The stem is followed by a quote or a dot, and both sort before a slash.
  std::string Start = "\"" + Stem.str();
  SmallVector<const Row *, 2> Namesakes;
  for (const Row &Each :
       make_range(File.Functions.lower_bound({Start, 0}),
                  File.Functions.lower_bound({Start + "/", 0})))
    if (getStem(Each.first.first) == Stem)
      Namesakes.push_back(&Each);
  return Namesakes;
}
