#include "RegAlloc/ScoreFile.h"
#include "Compat/Release.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "passport/Advisor.h"
#include "passport/Score.h"

using namespace llvm;
using namespace passport;

namespace {

struct ScoreReport : OutputAppender {
  using OutputAppender::OutputAppender;
};

struct ReportScore {
  static constexpr StringLiteral Name = ScoreReportPass;
  static constexpr bool Mandatory = true;
  using Preserves = Analyses<AllAnalyses>;

  bool run(MachineFunction &MF, ScoreReport &Report) {
    Score S = computeScore(MF);
    std::string Line;
    raw_string_ostream(Line)
        << json::Value(json::Object{{"function", toJSONText(MF.getName())},
                                    {"score", S.Value},
                                    {"spills", S.Spills},
                                    {"reloads", S.Reloads}})
        << '\n';
    Report.append(Line);
    return false;
  }
};

} // namespace

void passport::addScoreReport(Registry &R, StringRef Path) {
  R.addProvider<ScoreReport>([Path = Path.str()](Module &) {
    return std::make_unique<ScoreReport>(Path);
  });
  if (std::optional<Position> Point = findFinalPoint(R))
    R.addPass<ReportScore>(*Point);
}

std::optional<Position> passport::findFinalPoint(const Registry &R) {
  for (StringRef Point :
       {StringLiteral("machine-latecleanup"), compat::FramePass})
    if (R.hasPass(Point))
      return after(Point);
  return std::nullopt;
}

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
