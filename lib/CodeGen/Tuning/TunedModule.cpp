#include "Tuning/TunedModule.h"
#include "Tuning/Identity.h"

using namespace llvm;
using namespace passport;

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
