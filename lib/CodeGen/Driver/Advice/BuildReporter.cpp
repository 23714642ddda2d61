#include "Driver/Advice/Advice.h"
#include "Support/BuildRecord.h"
#include "Support/Files.h"
#include "Support/SavedForm.h"
#include "Support/Words.h"
#include "Tuning/Replay.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {

class BuildReporter final : public Inspector {
public:
  BuildReporter(const BuildOptions &Opts, bool NewPM, const Registry &R)
      : Opts(Opts), NewPM(NewPM), R(R) {}

  Error begin(Module &M, PMTopLevelManager &) override;
  Error finish(Module &M) override;

private:
  const BuildOptions &Opts;
  bool NewPM;
  const Registry &R;
};

} // namespace

/// For any other host: what it set in the TargetMachine, in clang's words.
static std::vector<std::string> imitate(const TargetMachine &TM,
                                        ArrayRef<std::string> LLVMOptions) {
  const TargetOptions &Opts = TM.Options;
  std::vector<std::string> Words = {"-cc1",
                                    "-triple",
                                    TM.getTargetTriple().str(),
                                    "-emit-obj",
                                    "-O" + itostr(int(TM.getOptLevel())),
                                    "-mrelocation-model",
                                    nameOf(TM.getRelocationModel()).str(),
                                    "-mcmodel=" +
                                        nameOf(TM.getCodeModel()).str()};
  auto AddText = [&](const char *Flag, StringRef Value) {
    if (!Value.empty())
      append_values(Words, Flag, Value.str());
  };
  AddText("-target-cpu", TM.getTargetCPU());
  for (StringRef Feature : split(TM.getTargetFeatureString(), ','))
    AddText("-target-feature", Feature);
  AddText("-target-abi", Opts.MCOptions.getABIName());
  const std::pair<bool, const char *> Switches[] = {
      {Opts.FunctionSections, "-ffunction-sections"},
      {Opts.DataSections, "-fdata-sections"},
      {!Opts.UniqueSectionNames, "-fno-unique-section-names"},
      {Opts.EmulatedTLS, "-femulated-tls"},
      {Opts.EnableTLSDESC, "-enable-tlsdesc"},
      {Opts.EmitAddrsig, "-faddrsig"},
      {!Opts.UseInitArray, "-fno-use-init-array"},
      {Opts.BBAddrMap, "-fbasic-block-address-map"},
      {Opts.BBSections == BasicBlockSection::All, "-fbasic-block-sections=all"},
      {Opts.EnableMachineFunctionSplitter, "-fsplit-machine-functions"},
      {Opts.EmitStackSizeSection, "-fstack-size-section"},
      {Opts.AllowFPOpFusion == FPOpFusion::Fast, "-ffp-contract=fast"},
      {Opts.AllowFPOpFusion == FPOpFusion::Standard, "-ffp-contract=on"}};
  for (auto [IsOn, Flag] : Switches)
    if (IsOn)
      Words.emplace_back(Flag);
  for (const std::string &Option : LLVMOptions)
    AddText("-mllvm", Option);
  return Words;
}

Error BuildReporter::begin(Module &M, PMTopLevelManager &) {
  const TargetMachine &TM = R.getTargetMachine();
  BuildRecord &Record = *R.getProvider<BuildRecord>(M);
  if (Opts.IsLinker || StringRef(TM.Options.MCOptions.CommandlineArgs)
                           .contains("-fthinlto-index="))
    Record.Is = BuildRecord::Linked;
  Record.Source = M.getSourceFileName();
  // Flang gives all its modules one name.
  if (Record.Source == "FIRModule")
    Record.Source = Opts.IsLinker ? M.getModuleIdentifier() : Opts.LastWord;
  Record.Output = Opts.Output;
  Record.Target = TM.getTargetTriple().str();
  Record.NewPM = NewPM;

  std::string Modules = Opts.Folder + "/" + BuildModulesName;
  if (!sys::fs::exists(Modules))
    return Error::success();
  // Clang leaves its -cc1 arguments in the options, for CodeView.
  Record.Command = splitCommandLine(TM.Options.MCOptions.CommandlineArgs);
  if (Record.Command.empty())
    Record.Command = imitate(TM, Opts.LLVMOptions);
  std::string Bitcode = toBitcode(M);
  Record.Saved = utohexstr(xxh3_64bits(Bitcode)) + ".bc";
  return writeFile(Modules + "/" + Record.Saved, Bitcode);
}

Error BuildReporter::finish(Module &M) {
  if (M.getContext().getDiagHandlerPtr()->HasErrors)
    return Error::success();
  BuildRecord &Record = *R.getProvider<BuildRecord>(M);
  bool IsAdvised = R.hasProvider<Replay>() ? Record.Replayed || Record.Untried
                                           : Record.Modelled || NewPM;
  if (IsAdvised && !Opts.Cache.empty())
    if (Error E = writeFile(Opts.Cache + "/" + AdvisedCacheMark, ""))
      return E;
  return appendBuildRecord(Opts.Folder, std::move(Record));
}

std::unique_ptr<Inspector> passport::createBuildReporter(const Options &Opts,
                                                         Registry &R) {
  // The advisors count in it.
  R.addProvider<BuildRecord>();
  return std::make_unique<BuildReporter>(Opts.Build, Opts.Pipeline.NewPM, R);
}
