#include "RegAlloc/MLGO/Reward.h"
#include "passport/Advisor.h"
#include "passport/Score.h"

using namespace llvm;
using namespace passport;

namespace {
struct OfferReward {
  static constexpr StringLiteral Name = "passport-reward";
  static constexpr bool Mandatory = true;
  using Preserves = Analyses<AllAnalyses>;

  bool run(MachineFunction &MF, EvictionProvider &Eviction,
           PriorityProvider &Priority) {
    std::optional<float> Reward;
    auto GetReward = [&] {
      return Reward ? *Reward : Reward.emplace(computeScore(MF).Value);
    };
    Eviction.logRewardIfNeeded(MF, GetReward);
    Priority.logRewardIfNeeded(MF, GetReward);
    return false;
  }
};
} // namespace

void passport::addRewardPass(Registry &R) {
  R.addPass<OfferReward>(R.hasPass("virtregrewriter") ? after("virtregrewriter")
                                                      : Position());
}
