#include "Tune/BuiltProgram.h"
#include "Build/ShellBuild.h"
#include "Process/Clang.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

namespace {

class BuiltProgram final : public Program {
public:
  BuiltProgram(StringRef Build, Llc Compiler)
      : Build(Build), Compiler(std::move(Compiler)) {}

  Expected<std::vector<std::string>> buildStock() override;
  Expected<std::string> rebuild(StringRef TuningFile,
                                ArrayRef<size_t> Changed) override;

private:
  std::string Build;
  Llc Compiler;
  /// It holds the modules.
  std::optional<AdvisedBuild> Stock;
  /// Of each module.
  std::vector<std::string> Sources;
};

} // namespace

Expected<std::vector<std::string>> BuiltProgram::buildStock() {
  BuildRequest Request;
  Request.Saves = true;
  Expected<ShellBuild> Done = runShellBuild(Build, Request, Compiler);
  if (Error E = Done ? Done->check() : Done.takeError())
    return E;
  // A parallel build reports in any order.
  std::map<std::string, std::string> Saved;
  std::set<std::string> Commands;
  for (const BuildRecord &R : Done->Outcome.Records)
    if (!R.Saved.empty()) {
      Saved[R.Saved] = R.Source;
      Commands.insert(join(keepCodeGeneration(R.Command, R.Folder), " "));
    }
  append_range(Recipe, Commands);
  std::vector<std::string> Files;
  for (const auto &[File, Source] : Saved) {
    Files.push_back(Done->Build.getModules() + "/" + File);
    Sources.push_back(Source);
  }
  Stock = std::move(Done->Build);
  return Files;
}

Expected<std::string> BuiltProgram::rebuild(StringRef TuningFile,
                                            ArrayRef<size_t> Changed) {
  BuildRequest Request;
  Request.TuningFile = TuningFile;
  Expected<ShellBuild> Done = runShellBuild(Build, Request, Compiler);
  if (!Done)
    return Done.takeError();
  if (Done->Outcome.Status)
    return Done->Failure;
  // Stock's code would be counted for a variant's.
  for (size_t I : Changed)
    if (!Done->Outcome.Hits.Unknown &&
        none_of(Done->Outcome.Records, [&](const BuildRecord &R) {
          return R.Is == BuildRecord::CachedLink ||
                 (R.Source == Sources[I] && R.Is != BuildRecord::Deferred);
        }))
      return createStringError("the build did not compile " +
                               quote(Sources[I]) +
                               " again; --build must start from clean, as "
                               "'make clean && make' does");
  return "";
}

std::unique_ptr<Program> passport::makeBuiltProgram(StringRef Build,
                                                    StringRef Run,
                                                    const Llc &Compiler) {
  auto Made = std::make_unique<BuiltProgram>(Build, Compiler);
  Made->Command = {"/bin/sh", "-c", Run.str()};
  Made->Recipe = {Build.str(), Run.str()};
  return Made;
}
