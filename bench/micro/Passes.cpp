// What it costs to run a pass that does nothing: under the legacy manager, as a
// native pass of the new one, and through the adaptor. A row of them stands in
// a real pipeline, between two passes that read the clock.

#include "Micro.h"
#include <chrono>

using namespace llvm;
using namespace passport;

constexpr unsigned RowLength = 256;

namespace {

struct Stopwatch {
  std::chrono::steady_clock::time_point Started;
  std::chrono::duration<double> Total{};
  unsigned Rows = 0;
};

struct ReadClock {
  static constexpr StringLiteral Name = "read-clock";
  static constexpr bool Mandatory = true;
  Stopwatch *Watch;
  bool Stops;

  bool run(MachineFunction &) const {
    auto Now = std::chrono::steady_clock::now();
    if (Stops) {
      Watch->Total += Now - Watch->Started;
      ++Watch->Rows;
    }
    Watch->Started = Now;
    return false;
  }
};

struct Provided {};

struct Bare {
  static constexpr StringLiteral Name = "bare";
  using Preserves = Analyses<AllAnalyses>;
  bool run(MachineFunction &) { return false; }
};

struct TakesProvider {
  static constexpr StringLiteral Name = "takes-provider";
  using Preserves = Analyses<AllAnalyses>;
  bool run(MachineFunction &, Provided &) { return false; }
};

/// The adaptor must lend these to a legacy pass.
struct TakesAnalyses {
  static constexpr StringLiteral Name = "takes-analyses";
  using Preserves = Analyses<AllAnalyses>;
  bool run(MachineFunction &, LiveIntervals &, SlotIndexes &) { return false; }
};

} // namespace

template <typename PassT>
static void runRow(benchmark::State &State, const char *Path,
                   const Options &Opts) {
  for ([[maybe_unused]] auto Iteration : State) {
    Stopwatch Watch;
    micro::compile(Path, Opts, [&](Registry &R) {
      R.addProvider<Provided>();
      R.addPass<ReadClock>(before("greedy"), &Watch, /*Stops=*/false);
      for (unsigned I = 0; I != RowLength; ++I)
        R.addPass<PassT>(before("greedy"));
      R.addPass<ReadClock>(before("greedy"), &Watch, /*Stops=*/true);
    });
    State.SetIterationTime(Watch.Total.count() / Watch.Rows / RowLength);
  }
}

template <typename PassT> static void addEachWay(const char *Path) {
  auto Add = [&](StringRef Way, const Options &Opts) {
    // An iteration is a whole compilation, of which little is timed, so a count
    // chosen by time would be enormous.
    benchmark::RegisterBenchmark(
        ("pass/" + PassT::Name + "/" + Way).str().c_str(), runRow<PassT>, Path,
        Opts)
        ->UseManualTime()
        ->Iterations(10);
  };
  Options Opts;
  Add("legacy", Opts);
  Opts.Pipeline.NewPM = true;
  Opts.Pipeline.Native = {PassT::Name.str()};
  Add("native", Opts);
  std::swap(Opts.Pipeline.Native, Opts.Pipeline.Legacy);
  Add("adapted", Opts);
}

void micro::addPassCases(const char *Path) {
  addEachWay<Bare>(Path);
  addEachWay<TakesProvider>(Path);
  addEachWay<TakesAnalyses>(Path);
}
