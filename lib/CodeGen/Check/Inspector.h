// Inspectors watch a compilation under either manager, from passes that are
// slipped into the finished schedule. These need no analysis and preserve all,
// so they cannot change the code.

#ifndef PASSPORT_CHECK_INSPECTOR_H
#define PASSPORT_CHECK_INSPECTOR_H

#include "passport/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace llvm {
class Module;
class PMTopLevelManager;
} // namespace llvm

namespace passport {

class Registry;

class Inspector {
public:
  virtual ~Inspector() = default;

  /// Called before any pass has started.
  virtual llvm::Error begin(llvm::Module &M, llvm::PMTopLevelManager &Top) = 0;
  /// Called after every pass has ended.
  virtual llvm::Error finish(llvm::Module &) { return llvm::Error::success(); }
};

/// Records a fingerprint of each function after each pass.
std::unique_ptr<Inspector> createTracer(const InspectOptions &Opts);

/// Counts the functions that each chosen pass ran on, and those that it
/// changed.
std::unique_ptr<Inspector> createActivityCounter(const InspectOptions &Opts,
                                                 const Registry &R);

/// Makes each function optnone while the pass called \p Name runs on it.
std::unique_ptr<Inspector> createOptNoneMarker(llvm::StringRef Name);

/// Whether \p Chosen, which holds legacy names, "added" or "all", takes in the
/// pass called \p Name.
bool isChosen(llvm::ArrayRef<std::string> Chosen, llvm::StringRef Name,
              const Registry &R);

/// Saves the module, and machine code, in files that llc can replay.
std::unique_ptr<Inspector> createSaver(const InspectOptions &Opts);

} // namespace passport

#endif // PASSPORT_CHECK_INSPECTOR_H
