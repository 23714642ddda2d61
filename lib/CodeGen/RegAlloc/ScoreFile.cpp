#include "RegAlloc/ScoreFile.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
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
  for (StringRef Point : {"machine-latecleanup", "prologepilog"})
    if (R.hasPass(Point))
      return after(Point);
  return std::nullopt;
}
