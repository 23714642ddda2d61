// Sets the two pipelines side by side, and says how each pass fares.

#ifndef PASSPORT_AUDIT_ALIGNMENT_H
#define PASSPORT_AUDIT_ALIGNMENT_H

#include "Audit/Pipeline.h"
#include "Audit/Subject.h"

namespace passport::audit {

enum class Fate {
  Same,
  Missing,
  Added,
  Doubled,
  Moved,
  Placeholder,
  /// It is on one side only by its name, and may be on the other by another.
  Unmatched
};

/// As the reports spell it.
llvm::StringRef nameOf(Fate F);

struct Row {
  /// The legacy name, if one is known.
  std::string Pass;
  /// Its place in each pipeline. A pass that has moved has a row for each.
  std::optional<size_t> Legacy, New;
  Fate Is = Fate::Same;
  /// A sentence on a fate other than the same.
  std::string Message = "";
  bool IsPlaceholder = false;
};

/// How often the legacy pipeline runs \p Pass, and how often the new one.
std::array<int64_t, 2> countRuns(llvm::ArrayRef<Row> Rows,
                                 llvm::StringRef Pass);

struct Alignment {
  /// \p Target are the flags that choose the target. Aids get no rows.
  Alignment(Pipeline Legacy, Pipeline New, const Subject &Llc,
            llvm::ArrayRef<std::string> Target);

  Pipeline Legacy, New;
  std::vector<Row> Rows;
};

} // namespace passport::audit

#endif // PASSPORT_AUDIT_ALIGNMENT_H
