// The compilations of one case that an inquiry can ask for, and what the latest
// of each side showed.

#ifndef PASSPORT_AUDIT_EXPERIMENTS_H
#define PASSPORT_AUDIT_EXPERIMENTS_H

#include "Audit/Alignment.h"
#include "Audit/Trace.h"
#include "Diff/Survey.h"

namespace passport::audit {

struct Compiled {
  std::string Code = "", Log = "";
  /// Why llc failed, if it did.
  std::string Failure = "";
  tool::Verdict::Kind Is = tool::Verdict::Passed;
  /// The passes that are turned off.
  std::vector<std::string> Off = {};
  /// The function that Seen is of.
  std::optional<std::string> Traced = std::nullopt;
  Trace Seen = {};

  bool failed() const { return Is != tool::Verdict::Passed; }
};

class Experiments {
public:
  Experiments(const Subject &Llc, const tool::Case &C) : Llc(Llc), C(C) {}

  bool affords(unsigned Count) const { return Compiles + Count <= MaxCompiles; }
  /// With the case's own flags, and \p Flags. It reads \p Code in place of the
  /// input, if that is given.
  Compiled compile(Manager Under, llvm::ArrayRef<std::string> Flags,
                   std::optional<llvm::StringRef> Code = std::nullopt);
  /// As assembly with comments, in which functions can be told apart.
  Compiled compileWithout(Manager Under, llvm::ArrayRef<std::string> Off,
                          std::vector<std::string> Flags = {});
  /// Brings \p Side's trace up to date, with one more pass turned off if
  /// \p Without names one. The legacy side's first trace makes the rows.
  llvm::Error trace(Manager Under, Compiled &Side,
                    llvm::StringRef Without = "");

  /// The descriptions of the legacy passes that say that they changed the
  /// function. One compilation.
  std::set<std::string> findModifiers();
  /// The function after the twin of \p R, if that starts from a file and so has
  /// no analysis at hand. Two compilations.
  Snapshot restart(const Row &R);
  /// The last row before new step \p At at which both managers can stop.
  const Row *findStop(size_t At) const;
  /// The legacy pipeline's MIR after \p R, and what a manager makes of that.
  /// One compilation each.
  Compiled stopAfter(const Row &R);
  Compiled startAfter(Manager Under, const Row &R, llvm::StringRef Code);

  std::vector<std::string> getTargetFlags() const;

  const Subject &Llc;
  const tool::Case &C;
  unsigned Compiles = 0;
  /// The one that is traced, or empty for none.
  std::string Function;
  Compiled Legacy, New;
  Pipeline LegacySteps, NewSteps;
  std::vector<Row> Rows;

private:
  static constexpr unsigned MaxCompiles = 12;

  std::string spellPlace(Manager Under, const Row &R) const;
};

} // namespace passport::audit

#endif // PASSPORT_AUDIT_EXPERIMENTS_H
