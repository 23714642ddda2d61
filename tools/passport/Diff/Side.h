// One way to compile a case. `diff` compares two or three of these, and `check`
// uses one for each manager.

#ifndef PASSPORT_DIFF_SIDE_H
#define PASSPORT_DIFF_SIDE_H

#include "Toolchain/CompileJob.h"
#include <string>
#include <vector>

namespace passport::tool {

/// One input with one set of flags: a file, or one RUN: line of it.
struct Case {
  std::string Input;
  /// 0 unless it is a RUN: line.
  unsigned Line = 0;
  std::vector<std::string> Flags = {};
  /// Why the line cannot be used, or nothing.
  std::string SkipReason = "";
  /// How long one compilation of it may take.
  unsigned Seconds = 0;

  std::string getLabel() const {
    return Line ? Input + ":" + std::to_string(Line) : Input;
  }
};

struct Side {
  /// As in "legacy", for a diff.
  std::string Label;
  /// Its label is as in "under the legacy pass manager". A stock one gets
  /// Passport only where a compilation needs one of its flags.
  CompileJob Job;

  static Side forManager(const CompileJob &Llc, Manager Under);
  /// A command of the user's, which is made to write assembly. It is run once,
  /// to see whether it is llc or clang.
  static llvm::Expected<Side> forCommand(llvm::StringRef Label,
                                         llvm::StringRef Text,
                                         llvm::ArrayRef<std::string> Flags);

  bool isCommand() const { return !Job.Program.empty(); }
  /// Whether the compiler ends with an error, and does not crash or hang.
  bool refuses(const Case &C) const;
  /// \p Extra are LLVM's options. It fails unless the compiler succeeds.
  llvm::Expected<Output> run(const Case &C,
                             llvm::ArrayRef<std::string> Extra = {}) const;
};

} // namespace passport::tool

#endif // PASSPORT_DIFF_SIDE_H
