// Runs a build, unchanged, so that its compilers and linkers load the plugin.
// All of that goes by the environment: clang's and flang's drivers take edits
// to their command lines from it, and the plugin takes its options from it.

#ifndef PASSPORT_BUILD_ADVISEDBUILD_H
#define PASSPORT_BUILD_ADVISEDBUILD_H

#include "Build/Ccache.h"
#include "Build/FreshObjects.h"
#include "Process/ScratchFile.h"
#include "Support/BuildRecord.h"
#include "Toolchain/CompileJob.h"
#include "passport/Tuning.h"

namespace passport::tool {

struct BuildRequest {
  bool Release = false, NewPM = false, Saves = false;
  std::string TuningFile;
  /// More options for the plugin.
  std::vector<std::string> Options = {};
  /// More flags for clang's driver, with no spaces; they follow the build's.
  std::vector<std::string> ClangFlags = {};
  /// Each link by lld is made again with each of these seeds; see Layouts.h.
  std::vector<unsigned> LayoutSeeds = {};
};

struct BuildOutcome {
  int Status = 0;
  /// Without those of configure's probes, which are only counted.
  std::vector<BuildRecord> Records;
  size_t Probes = 0;
  CcacheHits Hits;
  FreshObjects Fresh;
  /// A clang or flang of another release, which ran as it always does.
  std::string ForeignCompiler;
};

class AdvisedBuild {
public:
  /// Checks all that it can, so that bad input does not fail a long build.
  static llvm::Expected<AdvisedBuild> prepare(BuildRequest Request,
                                              const Toolchain &Tools);

  /// Call it once.
  llvm::Expected<BuildOutcome> run(llvm::ArrayRef<std::string> Command) const;

  /// The plugin's options, with those of PASSPORT_OPTIONS.
  llvm::ArrayRef<std::string> getOptions() const { return Options; }
  const std::optional<Tuning> &getTuning() const { return Tuned; }
  /// Where the modules that records name are, while this lives.
  std::string getModules() const { return Work->getPath(BuildModulesName); }
  /// Where the links that LayoutSeeds asked for are.
  std::string getLayouts() const { return Work->getPath("layouts"); }

private:
  llvm::Error addOptions(const BuildRequest &Request);
  llvm::Error checkOptions(const Toolchain &Tools,
                           const BuildRequest &Request) const;
  llvm::Error reachCompilers(const Toolchain &Tools,
                             const BuildRequest &Request);
  llvm::Error tellOuterBuild(llvm::ArrayRef<BuildRecord> Records) const;
  llvm::Expected<std::string> describeInputs(const Toolchain &Tools) const;

  std::unique_ptr<WorkFolder> Work;
  std::vector<std::string> Options;
  std::optional<Tuning> Tuned;
  std::map<std::string, std::string> Variables;
};

} // namespace passport::tool

#endif // PASSPORT_BUILD_ADVISEDBUILD_H
