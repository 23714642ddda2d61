// What `passport build` ends with: what happened, and if nothing did, why.

#ifndef PASSPORT_BUILD_ACCOUNT_H
#define PASSPORT_BUILD_ACCOUNT_H

#include "Build/AdvisedBuild.h"

namespace passport::tool {

class Account {
public:
  Account(const AdvisedBuild &Build, const BuildOutcome &Outcome, bool Saves);

  /// The counts, and a warning for each part of the build that was left out.
  void print() const;

  /// Why nothing that was asked for happened, and what to do; or empty.
  std::string explainFailure() const;

private:
  std::string explainSilence() const;
  std::string describeRetuning() const;
  void printReplay(const Tuning &File) const;
  /// Whether some code was left to a link that had no plugin.
  bool missedLTO() const {
    return Deferred && !Linked && !CachedLinks && !IdleLinks;
  }
  /// Whether a cache may have served advised code that is not counted.
  bool isCached() const { return Outcome.Hits.Unknown || CachedLinks; }

  const std::optional<Tuning> &Tuned;
  const BuildOutcome &Outcome;
  bool AsksModel, AsksNewPM, Saves;
  /// The counts of all compilations together.
  BuildRecord Sum;
  size_t Compilations = 0, Advised = 0, UnderNewPM = 0;
  size_t Linked = 0, Deferred = 0, CachedLinks = 0, IdleLinks = 0;
  std::set<std::string> Targets;
  std::set<Tuning::Identity> Replayed, Curbed;
};

/// As in "saved 20 of the 400 bytes that were compiled for size (5.0%)".
std::string describeSaving(int64_t Saved, int64_t Stock);
std::string describeUnsized(size_t Functions);

} // namespace passport::tool

#endif // PASSPORT_BUILD_ACCOUNT_H
