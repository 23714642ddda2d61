// Looks for porting mistakes in one case. lib/CodeGen/Check does the watching.

#ifndef PASSPORT_DIFF_MISTAKESEARCH_H
#define PASSPORT_DIFF_MISTAKESEARCH_H

#include "Diff/Survey.h"
#include <map>
#include <set>

namespace passport::tool {

struct Mistake {
  std::string Kind, Pass, Function, Message;
  /// The analysis whose counts show it, if any.
  std::string Analysis = "";

  llvm::StringRef getRemedy() const;
};

struct MistakeReport {
  std::vector<Mistake> Mistakes;
  /// The passes whose twins ran, and all in the pipeline that have one.
  std::set<std::string> Checked, WithTwin;
  /// For each analysis, how often it was computed: legacy, then new.
  std::map<std::string, std::pair<int64_t, int64_t>> Computed;
  Verdict Outcome;
};

struct MistakeSearch {
  Side Legacy, New;
  /// The passes to watch, and whether to force their twins to run.
  std::string Watched;
  bool ForcesTwins = false;

  /// It compiles four times, and once more for each analysis that a twin may
  /// look for.
  MistakeReport run(const Case &C) const;
};

} // namespace passport::tool

#endif // PASSPORT_DIFF_MISTAKESEARCH_H
