// What each pass did to one function, read from the dumps that llc prints.

#ifndef PASSPORT_AUDIT_TRACE_H
#define PASSPORT_AUDIT_TRACE_H

#include "Audit/Pipeline.h"
#include <map>
#include <set>

namespace passport::audit {

struct Snapshot {
  /// Equal for equal code. The second is of the blocks alone, which is what a
  /// file of MIR brings back as it was.
  uint64_t Whole = 0, Blocks = 0;
  bool IsMachine = false;
};

struct Trace {
  /// By place in the pipeline, the code after each step that shows it.
  std::map<size_t, Snapshot> After;
  /// Of the legacy manager: the code before its first dump's pass.
  Snapshot Start;
  /// And the passes that ask whether they may be skipped.
  std::set<std::string> Optional;
  /// Of the new one: the steps that it skipped, those after which it dropped an
  /// analysis of machine code, and the analyses that it held as each began.
  std::set<size_t> Skipped, Invalidating;
  std::map<size_t, std::set<std::string>> Held;
  /// The step that it began last, if that was on this function or the module.
  std::optional<size_t> Last;

  /// The latest snapshot from before step \p At.
  Snapshot getBefore(size_t At) const;
  bool changes(size_t At) const {
    return getBefore(At).Whole != getBefore(At + 1).Whole;
  }

  static std::vector<std::string> getLegacyFlags(llvm::StringRef Function);
  static std::vector<std::string> getNewFlags(llvm::StringRef Function);
  static Trace readLegacy(llvm::StringRef Log, const Pipeline &Steps);
  /// The compilation started at step \p First, if it was of MIR.
  static Trace readNew(llvm::StringRef Log, const Pipeline &Steps,
                       llvm::StringRef Function, size_t First = 0);
};

/// The descriptions of the legacy passes that say that they changed
/// \p Function, or if that is empty, anything. \p Log is of
/// -debug-pass=Executions.
std::set<std::string> readModifiers(llvm::StringRef Log,
                                    llvm::StringRef Function);

} // namespace passport::audit

#endif // PASSPORT_AUDIT_TRACE_H
