// Applies a tuning file. A function that is in it gets its pipeline and its
// policy, and any other gets what it would have got without the file.

#ifndef PASSPORT_TUNING_REPLAY_H
#define PASSPORT_TUNING_REPLAY_H

#include "RegAlloc/Providers.h"
#include "Tuning/LeverHazards.h"
#include "Tuning/TunedModule.h"

namespace passport {

class Replay final : public PolicySelector {
public:
  /// What became of the functions that were allocated.
  struct Tally {
    /// The entries that were replayed, and on how many functions.
    std::vector<const TunedModule::Row *> Entries;
    unsigned Replayed = 0;
    /// The functions to which that gave a policy or a lever.
    unsigned Advised = 0;
    /// The entries of which a lever was ignored.
    std::vector<const TunedModule::Row *> Curbed;
    /// Those of them that are only like what was tuned.
    unsigned Alike = 0;
    /// The functions that have changed too much, and those that have no entry.
    unsigned Changed = 0, Absent = 0;
    /// Those that the file lists, and says nothing about.
    unsigned Untried = 0;
  };

  /// Make it before code generation changes \p M.
  Replay(std::shared_ptr<const TuningSource> Source, const llvm::Module &M,
         ErrorHandler OnError);

  /// Settles the levers that each function pulls in the schedule of \p Top,
  /// before any pass runs.
  void chooseLevers(const llvm::Module &M, const llvm::TargetMachine &TM,
                    llvm::PMTopLevelManager &Top);

  /// Those of \p F, and all that the module's functions pull.
  LeverSet getLevers(const llvm::Function &F) const;
  LeverSet getAllLevers() const { return AllLevers; }

  /// Whether the file has an entry for it, as far as its IR shows.
  bool knows(const llvm::Function &F) {
    const TunedModule::Row *Entry = match(F, nullptr).Entry;
    return Entry && Entry->second.wasTried();
  }

  /// A line for each function of which a lever is ignored.
  void printIgnored(const llvm::Module &M, llvm::raw_ostream &OS) const;

  /// An optimisation remark gives the answer too, once for each function.
  bool covers(const llvm::MachineFunction &MF);

  const TunedModule &getTuned() const { return Tuned; }
  const Tally &getTally() const { return Counts; }

protected:
  Policy decide(const llvm::MachineFunction &, const llvm::LiveIntervals &,
                const llvm::MachineBlockFrequencyInfo &) override {
    return Found.value_or(Policy());
  }

private:
  struct Match {
    const TunedModule::Row *Entry = nullptr;
    bool IsSame = false;
    /// Of the entry's levers.
    LeverHazard Ignored = {};

    LeverSet getPulled() const {
      return Entry ? Entry->second.Levers & ~Ignored.Barred : 0;
    }
    std::string describeIgnored() const;
  };
  /// Without \p MF, it goes by the IR alone.
  Match match(const llvm::Function &F, const llvm::MachineFunction *MF);

  TunedModule Tuned;
  /// A pipeline is chosen before there is machine code, and its policy with it.
  llvm::DenseMap<const llvm::Function *, Match> Steered;
  LeverSet AllLevers = 0;
  Tally Counts;
  std::optional<unsigned> LookedUp;
  std::optional<Policy> Found;
};

std::unique_ptr<EvictionProvider>
createReplayProvider(llvm::LLVMContext &Ctx, Replay &Tuned,
                     std::unique_ptr<EvictionProvider> Others,
                     const ErrorHandler &OnError);
std::unique_ptr<PriorityProvider>
createReplayProvider(llvm::LLVMContext &Ctx, Replay &Tuned,
                     std::unique_ptr<PriorityProvider> Others,
                     const ErrorHandler &OnError);

} // namespace passport

#endif // PASSPORT_TUNING_REPLAY_H
