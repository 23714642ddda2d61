// A pipeline as llc prints it, read into a flat list.

#ifndef PASSPORT_AUDIT_PIPELINE_H
#define PASSPORT_AUDIT_PIPELINE_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace passport::audit {

struct Step {
  /// A legacy pass's argument, or its description if it is not registered. A
  /// new pass's name in pipeline text, or its class if it has none.
  std::string Name;
  /// A legacy pass's description, or a new pass's text with its parameters.
  std::string Text;
  /// It may be no more than an analysis, or some other part of its manager's
  /// own working.
  bool IsAid = false;
  /// Whether -print-after-all shows what a legacy pass did.
  bool HasDump = true;
  /// What a new pass runs on. A part of the call graph counts as the module.
  enum Unit { Module, Function, Loop, Machine } On = Module;
  /// A manager of loops runs it first, and pipeline text does not say so.
  bool IsImplied = false;
};

using Pipeline = std::vector<Step>;

/// What makes llc's legacy manager print that which parseLegacy reads. With
/// \p Details it shows more aids, but is long for each function.
std::vector<std::string> getListingFlags(bool Details);
llvm::Expected<Pipeline> parseLegacy(llvm::StringRef Log);

/// From -print-pipeline-passes.
llvm::Expected<Pipeline> parseNew(llvm::StringRef Text);

/// Whether a legacy pass has neither an argument nor a description of its own.
inline bool isUnnamed(llvm::StringRef Text) {
  return Text.starts_with("Unnamed pass");
}

/// \p Name in lower case, with only its letters and digits.
std::string squash(llvm::StringRef Name);

} // namespace passport::audit

#endif // PASSPORT_AUDIT_PIPELINE_H
