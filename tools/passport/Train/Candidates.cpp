#include "Process/Parallel.h"
#include "Train/Trainer.h"
#include "Tuning/TrialRecord.h"

using namespace llvm;
using namespace passport;

constexpr unsigned SetSize = 32, Generations = 3, Brood = 32;
/// Each policy in the pool is tried on about this many functions.
constexpr size_t SampleSize = 3000;

namespace {

struct Row {
  bool Spills = false;
  /// One for each policy in the pool.
  std::vector<double> Scores;
};

} // namespace

/// Positions in the pool. The first few must also serve functions that do not
/// spill, as those get no others.
static std::vector<size_t> selectGreedily(ArrayRef<Row> Rows, size_t PoolSize) {
  std::vector<size_t> Chosen;
  std::vector<double> Lowest(Rows.size(), 1);
  while (Chosen.size() + 1 < SetSize) {
    std::vector<double> Gains(PoolSize);
    for (auto [R, Low] : zip_equal(Rows, Lowest))
      if (R.Spills || Chosen.size() + 1 < FewPolicies)
        for (auto [Gain, Score] : zip_equal(Gains, R.Scores))
          Gain += std::max(Low - Score, 0.0) / (Low + Score + 1e-9);
    for (size_t Taken : Chosen)
      Gains[Taken] = -1;
    Chosen.push_back(max_element(Gains) - Gains.begin());
    for (auto [R, Low] : zip_equal(Rows, Lowest))
      Low = std::min(Low, R.Scores[Chosen.back()]);
  }
  return Chosen;
}

Expected<Model> passport::trainCandidates(ArrayRef<Batch> Batches,
                                          const Setting &Best, uint64_t Seed,
                                          const Workbench &Bench) {
  size_t Total = 0;
  for (const Batch &B : Batches)
    Total += B.Samples.size();
  std::mt19937_64 Random(Seed);
  std::vector<const Batch *> Sample;
  std::vector<Row> Rows;
  for (const Batch &B : Batches)
    if (Random() % Total < (B.spills() ? SampleSize * 4 / 3 : SampleSize / 2)) {
      Sample.push_back(&B);
      Rows.insert(Rows.end(), B.Samples.size(), {B.spills(), {}});
    }

  std::vector<Setting> Pool, Parents = makeVariants(Best);
  std::vector<Setting> Chosen;
  for (unsigned Generation = 0; Generation != Generations; ++Generation) {
    std::vector<Setting> Young;
    while (Young.size() != Brood)
      Young.push_back(mutate(Parents[Young.size() % Parents.size()], Random));
    std::vector<Results> All(Sample.size());
    if (Error E = runInParallel(
            "candidates " + std::to_string(Generation), All.size(), Bench.Jobs,
            [&](size_t I) {
              return evaluatePolicies(*Sample[I], makeModel(Young), Bench)
                  .moveInto(All[I]);
            }))
      return E;
    auto Next = Rows.begin();
    for (const Results &Tried : All)
      for (const std::vector<Ratios> &Function : Tried) {
        for (Ratios R : Function)
          Next->Scores.push_back(R.Score);
        ++Next;
      }
    append_range(Pool, Young);
    Chosen.clear();
    for (size_t I : selectGreedily(Rows, Pool.size()))
      Chosen.push_back(Pool[I]);
    Parents = ArrayRef(Chosen).take_front(Brood / 4);
  }
  Chosen.insert(Chosen.begin(), Setting(Best.size()));
  return makeModel(Chosen);
}
