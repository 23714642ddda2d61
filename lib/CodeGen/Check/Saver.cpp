#include "Check/Inspector.h"
#include "Compat/ForeignPass.h"
#include "Compat/LegacySchedule.h"
#include "Support/Diagnostics.h"
#include "Support/OutputFile.h"
#include "Support/SavedForm.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetMachine.h"
#include <list>

using namespace llvm;
using namespace passport;

namespace {

class Saver final : public Inspector {
public:
  explicit Saver(const InspectOptions &Opts) : Opts(Opts) {}

  Error begin(Module &M, PMTopLevelManager &Top) override;
  Error finish(Module &M) override;

private:
  struct MIRFile {
    explicit MIRFile(std::string Suffix) : Suffix(std::move(Suffix)) {}
    std::string Suffix, Text;
    raw_string_ostream OS{Text};
  };

  Error watch(StringRef Name, PMTopLevelManager &Top);
  Error save(StringRef Suffix, StringRef Bytes) const {
    return startOutput(Stem + Suffix.str(), Bytes);
  }

  const InspectOptions &Opts;
  std::string Stem;
  std::list<MIRFile> MIR;
};

} // namespace

static std::string toFileName(StringRef Text) {
  std::string Name = Text.take_back(64).str();
  for (char &C : Name)
    if (!isAlnum(C) && C != '.' && C != '-')
      C = '_';
  return Name;
}

/// What the host set in the TargetMachine, in llc's words.
static std::string toFlags(const TargetMachine &TM) {
  const TargetOptions &Opts = TM.Options;
  std::string Flags;
  raw_string_ostream OS(Flags);
  OS << "-O" << int(TM.getOptLevel())
     << "\n-mtriple=" << TM.getTargetTriple().str()
     << "\n-relocation-model=" << nameOf(TM.getRelocationModel())
     << "\n-code-model=" << nameOf(TM.getCodeModel()) << '\n';
  auto AddText = [&](StringRef Name, StringRef Value) {
    if (!Value.empty())
      OS << Name << '=' << Value << '\n';
  };
  AddText("-mcpu", TM.getTargetCPU());
  AddText("-mattr", TM.getTargetFeatureString());
  AddText("-basic-block-sections",
          Opts.BBSections == BasicBlockSection::All ? "all" : "");
  AddText("-target-abi", Opts.MCOptions.getABIName());
  OS << "-function-sections=" << Opts.FunctionSections
     << "\n-data-sections=" << Opts.DataSections
     << "\n-unique-section-names=" << Opts.UniqueSectionNames
     << "\n-emulated-tls=" << Opts.EmulatedTLS
     << "\n-enable-tlsdesc=" << Opts.EnableTLSDESC
     << "\n-addrsig=" << Opts.EmitAddrsig
     << "\n-use-ctors=" << !Opts.UseInitArray
     << "\n-basic-block-address-map=" << Opts.BBAddrMap
     << "\n-split-machine-functions=" << Opts.EnableMachineFunctionSplitter
     << "\n-stack-size-section=" << Opts.EmitStackSizeSection
     << "\n-call-graph-section=" << Opts.EmitCallGraphSection
     << "\n-force-dwarf-frame-section=" << Opts.ForceDwarfFrameSection
     << "\n-strict-dwarf=" << Opts.DebugStrictDwarf
     << "\n-emit-call-site-info=" << Opts.EmitCallSiteInfo << '\n';
  return Flags;
}

Error Saver::watch(StringRef Name, PMTopLevelManager &Top) {
  std::vector<std::string> Known;
  unsigned Instance = 0;
  for (Pass *P : compat::listScheduled(Top)) {
    if (!compat::isMachinePass(*P) ||
        Known.emplace_back(compat::nameOf(*P)) != Name)
      continue;
    std::string Label = toFileName(Name);
    if (++Instance > 1)
      Label += "." + std::to_string(Instance);
    for (bool After : {false, true}) {
      // Instruction selection has no machine code before it.
      if (!After && Known.size() == 1)
        continue;
      MIRFile &File =
          MIR.emplace_back((After ? ".after-" : ".before-") + Label + ".mir");
      compat::slipIn(createPrintMIRPass(File.OS), *P, After);
    }
  }
  if (Instance)
    return Error::success();
  return createStringError("-passport-save-mir: this pipeline has no machine "
                           "pass " +
                           quote(Name) + suggest(Name, Known));
}

Error Saver::begin(Module &M, PMTopLevelManager &Top) {
  // Modules of one name meet in a parallel build and in a link.
  std::string Bitcode = toBitcode(M);
  bool IsFirstRun = Stem.empty();
  Stem = Opts.SaveFolder + "/" + toFileName(sys::path::filename(M.getName())) +
         "-" + utohexstr(xxh3_64bits(Bitcode) >> 32, /*LowerCase=*/true, 8);
  for (const std::string &Name : Opts.SaveMIR)
    if (Error E = IsFirstRun ? watch(Name, Top) : Error::success())
      return E;
  if (Error E = save(".before.bc", Bitcode))
    return E;
  return save(".flags", toFlags(compat::findImmutable<TargetPassConfig>(Top)
                                    ->getTM<TargetMachine>()));
}

Error Saver::finish(Module &M) {
  for (MIRFile &File : MIR)
    if (Error E = save(File.Suffix, std::exchange(File.Text, {})))
      return E;
  return save(".after.bc", toBitcode(M));
}

std::unique_ptr<Inspector> passport::createSaver(const InspectOptions &Opts) {
  return std::make_unique<Saver>(Opts);
}
