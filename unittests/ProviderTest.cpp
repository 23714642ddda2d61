#include "Harness.h"
#include "passport/Advisor.h"
#include <condition_variable>
#include <thread>

using namespace llvm;
using namespace passport;
using namespace passport::test;

namespace {

/// What became of the providers of one pipeline.
struct Census {
  unsigned Made = 0, Finished = 0, Destroyed = 0, Advisors = 0, Rewards = 0;
  const void *Address = nullptr;
  const LLVMContext *Context = nullptr;
  std::function<void()> WhenMade = [] {};
};

class CountingProvider final : public EvictionProvider {
public:
  CountingProvider(LLVMContext &Ctx, Census &Count)
      : EvictionProvider(AdvisorMode::Release, Ctx), Count(Count) {
    ++Count.Made;
    Count.Address = this;
    Count.Context = &Ctx;
    Count.WhenMade();
  }
  ~CountingProvider() override { ++Count.Destroyed; }

  std::unique_ptr<RegAllocEvictionAdvisor>
  getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
             MachineBlockFrequencyInfo *, MachineLoopInfo *) override {
    EXPECT_EQ(&MF.getFunction().getContext(), &Ctx);
    ++Count.Advisors;
    return std::make_unique<HeuristicEvictionAdvisor>(MF, RA);
  }

  void logRewardIfNeeded(const MachineFunction &,
                         function_ref<float()> GetReward) override {
    Count.Rewards += GetReward() > 0;
  }

  Error finish() {
    ++Count.Finished;
    return Error::success();
  }

private:
  Census &Count;
};

/// Takes the provider, and then invalidates everything.
struct Vandal {
  static constexpr StringLiteral Name = "vandal";
  bool run(MachineFunction &, EvictionProvider &) { return true; }
};

struct ProviderTest : BothManagers {};

} // namespace

static Extension counting(Census &Count) {
  return [&Count](Registry &R) {
    R.addProvider<EvictionProvider>([&Count](Module &M) {
      return std::make_unique<CountingProvider>(M.getContext(), Count);
    });
  };
}

TEST_P(ProviderTest, IsMadeOncePerCompilation) {
  Census Count;
  std::unique_ptr<TargetMachine> TM = makeTarget();
  Pipeline P = cantFail(Pipeline::create(*TM, getOptions(), counting(Count)));
  for (unsigned Compilations : {1, 2}) {
    EXPECT_EQ(emit(P, getSpillingIR()), compile({}));
    EXPECT_EQ(Count.Made, Compilations);
    EXPECT_EQ(Count.Finished, Compilations);
    EXPECT_EQ(Count.Destroyed, Compilations);
    EXPECT_EQ(Count.Advisors, 2 * Compilations);
    EXPECT_EQ(Count.Rewards, 2 * Compilations);
  }
}

TEST_P(ProviderTest, IsNotMadeUnlessUsed) {
  Census Count;
  EXPECT_THAT(compile(getOptions(), counting(Count), "@g = global i8 7"),
              testing::HasSubstr("g:"));
  EXPECT_EQ(Count.Made, 0U);
}

TEST_P(ProviderTest, SurvivesInvalidationAndServesBothSides) {
  Options Opts = getOptions();
  if (Opts.Pipeline.NewPM)
    Opts.Pipeline.Legacy = {"greedy"};
  Census Count;
  compile(Opts, [&](Registry &R) {
    counting(Count)(R);
    R.addPass<Vandal>(after("finalize-isel"));
    R.addPass<Vandal>(after("postrapseudos"));
  });
  EXPECT_EQ(Count.Made, 1U);
  EXPECT_EQ(Count.Advisors, 2U);
}

TEST_P(ProviderTest, TwoThreadsShareNothing) {
  // Each waits, with its provider made, until the other has one too.
  std::mutex Lock;
  std::condition_variable Arrived;
  unsigned Waiting = 0;
  auto Meet = [&] {
    std::unique_lock Guard(Lock);
    ++Waiting;
    Arrived.notify_all();
    EXPECT_TRUE(Arrived.wait_for(Guard, std::chrono::minutes(1),
                                 [&] { return Waiting == 2; }));
  };

  const Options Opts = getOptions();
  const std::string Expected = compile({});
  Census Counts[2];
  std::vector<std::thread> Threads;
  for (Census &Count : Counts) {
    Count.WhenMade = Meet;
    Threads.emplace_back(
        [&] { EXPECT_EQ(compile(Opts, counting(Count)), Expected); });
  }
  for (std::thread &T : Threads)
    T.join();

  EXPECT_NE(Counts[0].Address, Counts[1].Address);
  EXPECT_NE(Counts[0].Context, Counts[1].Context);
  for (const Census &Count : Counts) {
    EXPECT_EQ(Count.Made, 1U);
    EXPECT_EQ(Count.Advisors, 2U);
  }
}

TEST_P(ProviderTest, ThatCannotBeMadeEndsTheCompilation) {
  unsigned Tries = 0;
  EXPECT_EQ(compile(getOptions(),
                    [&](Registry &R) {
                      R.addProvider<EvictionProvider>(
                          [&](Module &)
                              -> Expected<std::unique_ptr<EvictionProvider>> {
                            ++Tries;
                            return createStringError("no model today");
                          });
                    }),
            "error: no model today");
  EXPECT_EQ(Tries, 1U);
}

TEST_P(ProviderTest, DoesNotDisplaceARequestedMode) {
  Options Opts = getOptions();
  Opts.Eviction.Mode = AdvisorMode::Release;
  Census Count;
  EXPECT_THAT(compile(Opts, counting(Count)),
              testing::StartsWith("error: two providers"));
}

PASSPORT_UNDER_BOTH(ProviderTest);
