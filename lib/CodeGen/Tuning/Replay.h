// Applies a tuning file. A function that is in it gets its pipeline and its
// policy, and any other gets what it would have got without the file.

#ifndef PASSPORT_TUNING_REPLAY_H
#define PASSPORT_TUNING_REPLAY_H

#include "RegAlloc/Providers.h"
#include "Support/BuildRecord.h"
#include "Tuning/Levers.h"
#include "Tuning/Rehearsal.h"
#include "Tuning/TuningSource.h"

namespace passport {

class Replay final : public PolicySelector {
public:
  /// Make it before code generation changes \p M. \p Tally, unless it is null,
  /// is told what becomes of each function.
  Replay(std::shared_ptr<const TuningSource> Source, const llvm::Module &M,
         BuildRecord *Tally, ErrorHandler OnError);

  /// Settles the entries that have levers or were chosen by size, before any
  /// pass runs.
  llvm::Error settle(llvm::Module &M, const Registry &R);

  /// Of the functions whose entries were chosen by size.
  Treatments getSized() const;

  /// Whether the file has an entry for it, as far as its IR shows.
  bool knows(const llvm::Function &F) {
    const TunedModule::Row *Entry = match(F, nullptr).Entry;
    return Entry && Entry->second.wasTried();
  }

  /// A line for each function of which a lever is ignored, and perhaps one for
  /// each pass that a lever leaves out.
  void explainLevers(const llvm::Module &M, bool PulledToo) const;

  /// An optimisation remark gives the answer too, once for each function.
  bool covers(const llvm::MachineFunction &MF);

  const TunedModule &getTuned() const { return Tuned; }

protected:
  Policy decide(const llvm::MachineFunction &, const llvm::LiveIntervals &,
                const llvm::MachineBlockFrequencyInfo &) override {
    return Found.value_or(Policy());
  }

private:
  struct Match {
    const TunedModule::Row *Entry = nullptr;
    bool IsSame = false;
    LeverHazard Hazard = {};
    /// The module's entries would now make it larger than stock's.
    bool IsLarger = false;

    bool isSized() const {
      return Entry && Entry->second.By == Evidence::Bytes && !IsLarger;
    }
    LeverSet getWanted() const {
      return Entry && !IsLarger ? Entry->second.Levers : 0;
    }
    LeverSet getPulled() const { return getWanted() & ~Hazard.getBarred(); }
    /// Empty if no lever is ignored.
    std::string describeIgnored() const;
  };
  Policy getPolicy(const Tuning::Entry &Entry) const;
  llvm::Error checkSizes(llvm::Module &M, const Registry &R);
  /// Without \p MF, it goes by the IR alone.
  Match match(const llvm::Function &F, const llvm::MachineFunction *MF);

  TunedModule Tuned;
  /// A pipeline is chosen before there is machine code, and its policy with it.
  llvm::DenseMap<const llvm::Function *, Match> Steered;
  /// Of the functions that ask to be small, if an entry was chosen by size.
  std::optional<uint64_t> SmallHash;
  BuildRecord Unread, &Counts;
  std::optional<unsigned> LookedUp;
  std::optional<Policy> Found;
};

} // namespace passport

#endif // PASSPORT_TUNING_REPLAY_H
