// The legacy schedule is fixed, so it computes dominators, loops and block
// frequencies again after every pass that might have changed the control flow.
// Mostly none did. These analyses depend on nothing else, so where the graph is
// exactly as it was, the expired result is exactly what would be computed.

#ifndef PASSPORT_NEWPM_SPARERESULTS_H
#define PASSPORT_NEWPM_SPARERESULTS_H

#include "NewPM/SharedAnalyses.h"

namespace passport {

template <typename UnitT> class SpareResults {
public:
  /// Registers the analyses, which must not be registered yet.
  SpareResults(llvm::AnalysisManager<UnitT> &AM, bool Keeps);
  SpareResults(const SpareResults &) = delete;
  SpareResults &operator=(const SpareResults &) = delete;
  ~SpareResults();

  /// Empties those of \p Expired that it can use again. The manager must hold
  /// them, and drop them next.
  void collect(UnitT &Unit, shared::Set Expired);

  /// Call before each step. Analyses in a row then look at the graph once.
  void beginStep(bool MayChangeGraph) {
    InPass = MayChangeGraph;
    GraphIsCurrent &= !InPass;
  }

  /// Call between functions.
  void clear();

  /// The analyses that depend on the graph alone.
  shared::Set getGraphAnalyses() const { return GraphAnalyses; }

  /// How often each analysis, by class name, was handed out again.
  const llvm::DenseMap<llvm::StringRef, unsigned> &getReuses() const {
    return Reuses;
  }

private:
  struct AnyBin;
  template <typename AnalysisT> struct Bin;

  template <typename AnalysisT>
  AnyBin &add(llvm::AnalysisID LegacyID, AnyBin *Source = nullptr);
  template <typename AnalysisT>
  typename AnalysisT::Result obtain(Bin<AnalysisT> &Own, AnyBin *Source,
                                    UnitT &Unit);
  unsigned getVersion(UnitT &Unit);

  llvm::AnalysisManager<UnitT> &AM;
  std::vector<std::unique_ptr<AnyBin>> Bins;
  shared::Set GraphAnalyses = 0;
  bool Keeps;
  /// The graph as last seen, and a number that changes when it does.
  llvm::SmallVector<uint64_t, 0> Graph;
  size_t Length = 0;
  unsigned Version = 0;
  bool InPass = true, GraphIsCurrent = false;
  llvm::DenseMap<llvm::StringRef, unsigned> Reuses;
};

} // namespace passport

#endif // PASSPORT_NEWPM_SPARERESULTS_H
