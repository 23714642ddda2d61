// Tries variants of a program's functions by running them. Cachegrind counts
// each function apart, so one build judges a variant of every function at once.
// It knows functions by name alone, so namesakes are tried as one.

#ifndef PASSPORT_RUN_TESTBED_H
#define PASSPORT_RUN_TESTBED_H

#include "Process/Checkpoint.h"
#include "Run/Cachegrind.h"
#include "Run/Program.h"
#include "Tuning/Levers.h"
#include "passport/Tuning.h"

namespace passport {

/// One way to compile a function. Policy 0 is LLVM's heuristic.
struct Variant {
  unsigned Policy = 0;
  LeverSet Levers = 0;

  auto tie() const { return std::pair(Policy, Levers); }
  bool operator<(const Variant &Other) const { return tie() < Other.tie(); }
  bool isStock() const { return !Policy && !Levers; }
};

/// By the stems of functions' names. Any other function is left to stock.
using Assignment = std::map<std::string, Variant>;

struct Measurement {
  /// How the build failed, or the run differed from stock's. If it did, there
  /// are no counts.
  std::string Fault;
  Counts Total;
  /// The program's own that ran, by stem.
  std::map<std::string, Counts> Functions;

  Counts get(const std::string &Stem) const;
};

bool fromJSON(const llvm::json::Value &Value, Measurement &M,
              llvm::json::Path Path);

class Testbed {
public:
  /// All the functions whose names have one stem.
  struct Namesakes {
    /// Each key has the kind in place of a hash of machine code.
    std::map<Tuning::Key, Shape> Forms;
    std::vector<size_t> Modules;
    bool WantsSize = false, IsOptNone = false;
    /// The levers that replay would ignore for one of them.
    LeverSet Barred = 0;
  };

  /// Builds stock's program, and runs it twice. \p Store keeps every
  /// measurement, and must outlive this.
  static llvm::Expected<Testbed> open(std::unique_ptr<Program> Subject,
                                      const Model &Policies,
                                      const Checkpoint &Store);

  llvm::ArrayRef<std::string> getModules() const { return Modules; }
  const Namesakes &getFunction(const std::string &Stem) const {
    return Functions.at(Stem);
  }
  bool hasFunction(const std::string &Stem) const {
    return Functions.count(Stem);
  }
  /// The variant that \p Entry of \p File stands for. Its policy joins those
  /// that the testbed was opened with.
  Variant adopt(const Tuning::Entry &Entry, const Tuning &File);
  /// What was given when this program was first tuned, if that run was left
  /// unfinished, and otherwise \p Now.
  llvm::Expected<Tuning> recallStart(const Tuning &Now) const;
  /// Whether something failed once, and not when it was done again.
  bool isUnsteady() const { return IsUnsteady; }
  /// The two differ where the program does not do the same work each time.
  const Measurement &getStock() const { return Stock; }
  const Measurement &getStockAgain() const { return StockAgain; }
  bool printsNothing() const { return Printed.empty(); }

  /// The functions that execute nearly all of the program's own instructions.
  std::vector<std::string> listHot() const;

  /// Builds and runs the program.
  llvm::Expected<Measurement> measure(const Assignment &Chosen);
  /// The same, unless an earlier run did.
  llvm::Expected<Measurement> recall(const Assignment &Chosen);

  /// A file with an entry for every function, so that none is taken for a
  /// namesake in another program.
  Tuning describe(const Assignment &Chosen) const;

private:
  Testbed(std::unique_ptr<Program> Subject, const Checkpoint &Store)
      : Subject(std::move(Subject)), Store(&Store) {}

  llvm::Error addModule(size_t Index);
  llvm::Error runStock();
  llvm::Expected<Measurement> run();
  llvm::Expected<Measurement> runUntilSure();
  Measurement attribute(const CountedRun &Run) const;
  llvm::Expected<Measurement>
  recall(const std::string &What,
         llvm::function_ref<llvm::Expected<Measurement>()> Make);

  std::unique_ptr<Program> Subject;
  const Checkpoint *Store;
  Tuning Offered;
  std::vector<std::string> Labels, Modules;
  std::map<std::string, Namesakes> Functions;
  /// Valgrind may call a function by the name of any alias.
  std::map<std::string, std::string> Aliases;
  std::set<std::string> Targets;

  /// A hash of all that the counts depend on.
  std::string Identity;
  std::string Printed;
  unsigned Seconds = 0;
  bool IsUnsteady = false;
  Measurement Stock, StockAgain;
};

/// The stem under which a symbol is counted.
std::string getSymbolStem(llvm::StringRef Symbol);

} // namespace passport

#endif // PASSPORT_RUN_TESTBED_H
