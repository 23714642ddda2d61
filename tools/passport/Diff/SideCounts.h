#ifndef PASSPORT_DIFF_SIDECOUNTS_H
#define PASSPORT_DIFF_SIDECOUNTS_H

#include "Process/ScratchFile.h"
#include "Toolchain/CompileJob.h"

namespace passport::tool {

/// What -passport-plan writes for an empty module.
inline llvm::Expected<llvm::json::Object> readPlan(const CompileJob &Llc) {
  ScratchFile Plan;
  if (llvm::Error E = Llc.under(Manager::New)
                          .with("-passport-plan=" + Plan.getPath())
                          .run()
                          .takeError())
    return E;
  return Plan.readLastRecord();
}

/// The passes of a plan, by side. Analyses and groups are not counted.
struct SideCounts {
  unsigned Native = 0;
  /// Adapted passes that have a twin, and those that have none.
  unsigned HeldBack = 0, Unported = 0;

  explicit SideCounts(const llvm::json::Object &Plan) {
    for (const llvm::json::Value &Step : *Plan.getArray("steps")) {
      const llvm::json::Object &S = *Step.getAsObject();
      if (S.getBoolean("analysis") == true ||
          textOf(S, "kind").starts_with("each-"))
        continue;
      if (textOf(S, "side") == "native")
        ++Native;
      else
        ++(S.getBoolean("has_twin") == true ? HeldBack : Unported);
    }
  }

  unsigned getAdapted() const { return HeldBack + Unported; }
};

} // namespace passport::tool

#endif // PASSPORT_DIFF_SIDECOUNTS_H
