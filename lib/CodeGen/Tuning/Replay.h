// Applies a tuning file. A function that is in it gets its policy, and any
// other gets what it would have got without the file.

#ifndef PASSPORT_TUNING_REPLAY_H
#define PASSPORT_TUNING_REPLAY_H

#include "RegAlloc/Providers.h"
#include "passport/Tuning.h"

namespace passport {

class Replay final : public PolicySelector {
public:
  explicit Replay(std::shared_ptr<const Tuning> File)
      : PolicySelector(nullptr), File(std::move(File)) {}

  /// An optimisation remark gives the answer too, once for each function.
  bool covers(const llvm::MachineFunction &MF);

protected:
  Policy decide(const llvm::MachineFunction &, const llvm::LiveIntervals &,
                const llvm::MachineBlockFrequencyInfo &) override {
    return Found.value_or(Policy());
  }

private:
  std::shared_ptr<const Tuning> File;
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
