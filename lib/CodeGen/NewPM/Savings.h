// What the user has asked about the work that the new manager saves.

#ifndef PASSPORT_NEWPM_SAVINGS_H
#define PASSPORT_NEWPM_SAVINGS_H

#include "NewPM/IdlePasses.h"
#include "passport/Options.h"
#include "llvm/Support/Error.h"

namespace passport {

enum class IdleMode { Skip, Run, Check };

/// The savings that are not named after a pass.
constexpr llvm::StringLiteral KeptResults = "kept-results";
constexpr llvm::StringLiteral KeptSchedulers = "kept-schedulers";

struct SavingOptions {
  IdleMode Idle = IdleMode::Skip;
  /// Under Check, more passes that are to be taken for idle in every function.
  std::vector<std::string> Assumed;
  /// Savings to do without: those above, or a pass's being left out.
  std::vector<std::string> Forgone;
  /// Under Check, this tells whether a pass changed the function.
  uint64_t (*Fingerprint)(const IdleSubject &) = nullptr;

  bool forgoes(llvm::StringRef Name) const {
    return llvm::is_contained(Forgone, Name);
  }
};

llvm::Expected<SavingOptions> readSavings(const PipelineOptions &Opts);

} // namespace passport

#endif // PASSPORT_NEWPM_SAVINGS_H
