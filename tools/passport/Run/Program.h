// A program that is built again and again, under other configurations, and
// whose every run is held to what stock's first run printed. Tuning, training
// and measuring all go through this.

#ifndef PASSPORT_RUN_PROGRAM_H
#define PASSPORT_RUN_PROGRAM_H

#include "Corpus/Modules.h"
#include "Process/ScratchFile.h"
#include "Run/Manifest.h"
#include "Run/Meters.h"

namespace passport {

/// One way to generate code.
struct Configuration {
  std::string Name;
  std::vector<std::string> Options = {};
  bool NeedsPlugin = false, NewPM = false;
  /// Unless it is empty, this shell command builds in place of the user's.
  std::string Build = "";

  static Configuration replaying(llvm::StringRef TuningFile);

  std::string getLabel() const { return NewPM ? Name + "/new" : Name; }
  /// \p Job as a user would run it: with no plugin unless one is needed.
  CompileJob apply(const CompileJob &Job) const;
};

constexpr unsigned MaxLayouts = 255;

/// Layout 0 is the linker's own. No two builds share another, so none is lucky
/// by another's luck.
inline unsigned getLayoutSeed(unsigned Build, unsigned Layout) {
  return Layout ? (Build * MaxLayouts) + Layout : 0;
}

struct ProgramRun : CountedRun {
  /// How it differs from stock's; or empty.
  std::string Mismatch;
  double Seconds = 0;
};

class Program {
public:
  /// The modules but these are as an earlier build has them.
  struct Rebuild {
    unsigned Base = 0;
    std::vector<size_t> Changed = {};
  };

  virtual ~Program() = default;

  /// Builds are known by number, and stock's is 0. The result says why a
  /// compiler failed in a rebuild, or is empty; in any other build that is an
  /// error.
  virtual llvm::Expected<std::string>
  build(const Configuration &Config, unsigned Number,
        const std::optional<Rebuild> &Part = std::nullopt) = 0;
  /// Makes a build ready, and gives the command that runs it in Folder.
  virtual llvm::Expected<std::vector<std::string>>
  launch(unsigned Number, unsigned Layout) const = 0;
  /// Leaves the user's folder as the last build did.
  virtual llvm::Error finish() const { return llvm::Error::success(); }

  /// The first run must be stock's, and it is an error if stock's fails or
  /// varies. A run that is timed must have passed before, as nothing then stops
  /// it.
  enum class Purpose { Check, Time, Count };
  llvm::Expected<ProgramRun> run(unsigned Number, Purpose For,
                                 unsigned Layout = 0);
  /// What that first run printed.
  llvm::StringRef getOutput() const { return Printed; }

  /// Where a build that Passport links has that module's object.
  std::string getObject(size_t Module, unsigned Number) const;

  /// For messages; empty if it is the only one.
  std::string Name;
  std::string Folder = ".";
  /// As code generation finds them.
  std::vector<ModuleJob> Modules;
  /// All else that its counts depend on.
  std::vector<std::string> Recipe;

protected:
  std::shared_ptr<const WorkFolder> Work;

private:
  std::string Printed;
  /// 0 until the first run.
  unsigned Limit = 0;
};

struct ProgramOptions {
  /// Its options follow those with which llc compiles as clang would.
  CompileJob Llc;
  unsigned Jobs = 0;
  /// If it is set, each build stays ready to run, in this many random layouts
  /// too.
  std::optional<unsigned> Layouts = std::nullopt;
  /// If it is null, each program has a temporary one.
  std::shared_ptr<const WorkFolder> Work = nullptr;
  /// A workload's sources are optimised together, into one module.
  bool HasLTO = false;
};

/// Those options of llc's.
constexpr const char *WorkloadFlags[] = {"-O2", "-relocation-model=pic"};

llvm::Expected<std::unique_ptr<Program>>
makeProgram(const Workload &W, bool Profiled, ProgramOptions Opts);

/// The modules that \p Paths name, linked with \p LinkFlags. The shell command
/// \p Run finds the result in $PROGRAM.
llvm::Expected<std::unique_ptr<Program>>
makeProgram(llvm::ArrayRef<std::string> Paths,
            llvm::ArrayRef<std::string> LinkFlags, llvm::StringRef Run,
            ProgramOptions Opts);

/// What the shell command \p Build makes from clean, and \p Run runs. Its
/// modules are known once stock is built, and only if it has no layouts.
std::unique_ptr<Program> makeBuiltProgram(llvm::StringRef Build,
                                          llvm::StringRef Run,
                                          const ProgramOptions &Opts);

} // namespace passport

#endif // PASSPORT_RUN_PROGRAM_H
