// Judges variants of a program's functions by running them. Cachegrind knows
// functions by name alone, so namesakes are tried as one, under their stem.

#ifndef PASSPORT_JUDGE_COUNTJUDGE_H
#define PASSPORT_JUDGE_COUNTJUDGE_H

#include "Judge/Checkpoint.h"
#include "Run/Meters.h"
#include "Run/Program.h"
#include "Tuning/Climb.h"
#include "Tuning/Levers.h"
#include "passport/Tuning.h"

namespace passport {

bool fromJSON(const llvm::json::Value &Value, Measurement &M,
              llvm::json::Path Path);

class CountJudge {
public:
  /// All the functions whose names have one stem.
  struct Namesakes {
    /// Each key has the kind in place of a hash of machine code.
    std::map<Tuning::Key, Shape> Forms;
    /// Of each form that has any. The counts are 0 until some are taken.
    std::map<Tuning::Key, BranchCounts> Branches;
    std::vector<size_t> Modules;
    bool WantsSize = false, IsOptNone = false;
    /// The levers that replay would ignore for one of them.
    LeverSet Barred = 0;
    /// Those that are worth trying on one of them.
    LeverSet Suited = 0;
  };

  /// Builds stock's program, and runs it twice. \p Store keeps every
  /// measurement, and must outlive this.
  static llvm::Expected<CountJudge> open(std::unique_ptr<Program> Subject,
                                         const Model &Policies,
                                         const Checkpoint &Store);

  const Program &getProgram() const { return *Subject; }
  const Namesakes &getFunction(const std::string &Stem) const {
    return Functions.at(Stem);
  }
  /// The variant that \p Entry of \p File stands for. Its policy joins those
  /// that the judge was opened with.
  Variant adopt(const Tuning::Entry &Entry, const Tuning &File);
  /// What was given when this program was first tuned, if that run was left
  /// unfinished, and otherwise \p Now.
  llvm::Expected<Tuning> recallStart(const Tuning &Now) const;
  /// What \p Make gave for \p What in a run that was left unfinished, or else
  /// what it gives now.
  llvm::Expected<std::string> recallText(
      const std::string &What,
      llvm::function_ref<llvm::Expected<llvm::json::Value>()> Make) const;
  /// Whether something failed once, and not when it was done again.
  bool isUnsteady() const { return IsUnsteady; }
  const Measurement &getStock() const { return Stock; }
  /// Takes a build to count the branches of those functions. The result says
  /// how that build was wrong, or is empty.
  llvm::Expected<std::string> countBranches(llvm::ArrayRef<std::string> Stems);
  /// Takes an old entry's counts for each form that they fit, and that has
  /// none.
  void adoptBranches(const std::string &Stem, const BranchCounts &Old);
  /// The climb of that function, among that many policies.
  Climb startClimb(const std::string &Stem, unsigned Policies,
                   Variant Old) const;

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
  CountJudge(std::unique_ptr<Program> Subject, const Checkpoint &Store)
      : Subject(std::move(Subject)), Store(&Store) {}

  llvm::Error addModule(size_t Index);
  llvm::Error runStock();
  llvm::Expected<Measurement> run(unsigned Build);
  llvm::Expected<Measurement> runUntilSure();
  llvm::Expected<Measurement>
  recall(const std::string &What,
         llvm::function_ref<llvm::Expected<Measurement>()> Make);

  std::unique_ptr<Program> Subject;
  const Checkpoint *Store;
  Tuning Offered;
  std::vector<std::string> Labels;
  std::map<std::string, Namesakes> Functions;
  /// Valgrind may call a function by the name of any alias.
  std::map<std::string, std::string> Aliases;
  std::set<std::string> Targets;

  /// A hash of all that the counts depend on.
  std::string Identity;
  bool IsUnsteady = false;
  /// The two differ where the program does not do the same work each time.
  Measurement Stock, StockAgain;
};

/// Whether \p Got gains enough to be worth a change, and pays for it with no
/// more than a trifle of the other count. \p Again is a second count of \p
/// Stock.
bool isCountedGain(Cost Stock, Cost Again, Cost Got);

/// The stem under which a symbol is counted.
std::string getSymbolStem(llvm::StringRef Symbol);

} // namespace passport

#endif // PASSPORT_JUDGE_COUNTJUDGE_H
