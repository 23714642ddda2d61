#include "Plugin/UnderBuild.h"
#include "Plugin/HostCommand.h"
#include "Support/BuildRecord.h"
#include "Support/Diagnostics.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace passport;

StringRef passport::getBuildFolder() { return std::getenv(BuildVariable); }

Expected<BuildOptions> passport::readBuildOptions() {
  if (getBuildFolder().empty())
    return BuildOptions();
  Expected<HostCommand> Host = readHostCommand();
  if (!Host)
    return Host.takeError();
  BuildOptions Opts{getBuildFolder().str(), Host->IsLinker,
                    Host->Output,           Host->Cache,
                    Host->Words.back(),     Host->LLVMOptions};
  append_range(Opts.LLVMOptions, Host->LTOOptions);
  return Opts;
}

namespace {
struct ReportDeferred : PassInfoMixin<ReportDeferred> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    BuildRecord Record;
    Record.Is = BuildRecord::Deferred;
    Record.Source = M.getSourceFileName();
    if (Error E = appendBuildRecord(getBuildFolder(), std::move(Record)))
      exitOnError(std::move(E));
    return PreservedAnalyses::all();
  }
};
} // namespace

void passport::reportDeferredCode(PassBuilder &PB) {
  if (getBuildFolder().empty())
    return;
  PB.registerOptimizerLastEPCallback([](ModulePassManager &Passes,
                                        OptimizationLevel,
                                        ThinOrFullLTOPhase Phase) {
    if (Phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
        Phase == ThinOrFullLTOPhase::FullLTOPreLink)
      Passes.addPass(ReportDeferred());
  });
}
