#include "Tune/Finalists.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

constexpr unsigned RoundsInALayout = 2;
/// The builds, by number. The control is stock again, in other layouts.
enum : unsigned { Stock, Control, FirstFinalist };

/// The time of each of \p Builds over that of the first.
static Expected<std::vector<Estimate>> race(Program &Subject,
                                            ArrayRef<unsigned> Builds,
                                            unsigned FirstLayout,
                                            unsigned Layouts) {
  std::vector<std::vector<double>> Ratios(Builds.size());
  for (unsigned Round : seq(RoundsInALayout * Layouts)) {
    std::vector<double> Seconds(Builds.size());
    for (size_t I : shuffleBuilds(Builds.size(), Round)) {
      Expected<ProgramRun> Got = Subject.run(Builds[I], Program::Purpose::Time,
                                             FirstLayout + (Round % Layouts));
      if (!Got)
        return Got.takeError();
      if (!Got->Mismatch.empty())
        return createStringError(Got->Mismatch);
      Seconds[I] = Got->Seconds;
    }
    for (auto [Own, Taken] : zip(Ratios, Seconds))
      Own.push_back(Taken / Seconds.front());
  }
  std::vector<Estimate> Times;
  Times.reserve(Ratios.size());
  for (const std::vector<double> &Own : Ratios)
    Times.push_back(estimateMedian(Own, Layouts).value_or(Estimate()));
  return Times;
}

static Error buildAll(Program &Subject, ArrayRef<Tuning> Finalists) {
  for (unsigned Number : seq<unsigned>(FirstFinalist + Finalists.size())) {
    ScratchFile File;
    Configuration Config{"stock"};
    if (Number >= FirstFinalist) {
      File.write(Finalists[Number - FirstFinalist].print());
      Config = Configuration::replaying(File.getPath());
    }
    if (Error E = Subject.build(Config, Number).takeError())
      return E;
    Expected<ProgramRun> Got = Subject.run(Number, Program::Purpose::Check);
    if (!Got)
      return Got.takeError();
    if (!Got->Mismatch.empty())
      return createStringError(Got->Mismatch);
  }
  return Error::success();
}

static std::string spell(const Estimate &Time) {
  return absl::StrFormat("%.3f (%.3f to %.3f)", Time.Median, Time.Low,
                         Time.High);
}

TimedChoice passport::tool::judgeTime(size_t Finalist, const Estimate &Tuned,
                                      const Estimate &Luck) {
  std::string Figures =
      spell(Tuned) + " of stock's, and the control's is " + spell(Luck);
  bool StandsOut = Tuned.standsOutFrom(Luck);
  // A control that is off does not excuse a loss far beyond it.
  if (Tuned.Low > 1 && (StandsOut || Tuned.Low > Luck.High))
    return {std::nullopt,
            "slower, so no winner is kept: the time is " + Figures};
  if (!StandsOut)
    return {Finalist, "no gain in time is shown: it is " + Figures};
  return {Finalist, "faster: the time is " + Figures};
}

static Expected<TimedChoice> choose(Program &Subject, unsigned Finalists) {
  auto Builds =
      to_vector(seq<unsigned>(FirstFinalist, FirstFinalist + Finalists));
  std::vector<Estimate> Times;
  unsigned Best = 0;
  if (Finalists > 1) {
    if (Error E = race(Subject, Builds, 1, ChoosingLayouts).moveInto(Times))
      return E;
    for (auto [I, Time] : enumerate(Times))
      if (Time.High < 1 && Time.Median < Times[Best].Median)
        Best = I;
  }
  if (Error E = race(Subject, {Stock, Control, Builds[Best]},
                     1 + ChoosingLayouts, JudgingLayouts)
                    .moveInto(Times))
    return E;
  return judgeTime(Best, Times.back(), Times[Control]);
}

Expected<TimedChoice>
passport::tool::timeFinalists(Program &Subject, ArrayRef<Tuning> Finalists) {
  TimedChoice Choice;
  Error Failure = buildAll(Subject, Finalists);
  if (!Failure)
    Failure = choose(Subject, Finalists.size()).moveInto(Choice);
  if (Error E = joinErrors(std::move(Failure), Subject.finish()))
    return createStringError("while timing: " + toString(std::move(E)) +
                             "; without --time, the command goes on from here");
  return Choice;
}
