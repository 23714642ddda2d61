#include "Harness.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace passport;
using namespace passport::test;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

struct Diary {
  std::vector<std::string> Lines;
};

/// Notes how far allocation has come.
struct Note {
  static constexpr StringLiteral Name = "note";
  using Preserves = Analyses<AllAnalyses>;
  std::string Label;

  bool run(MachineFunction &MF, Diary &Out) const {
    const MachineFunctionProperties &Has = MF.getProperties();
    StringRef Stage = Has.hasNoVRegs() ? "physical" : "virtual";
    Out.Lines.push_back(Label + ":" + (Has.hasIsSSA() ? "ssa" : Stage).str());
    return false;
  }
};

struct AlwaysNote : Note {
  static constexpr StringLiteral Name = "always-note";
  static constexpr bool Mandatory = true;
};

struct Intervals {
  static constexpr StringLiteral Name = "intervals";
  const LiveIntervals *LIS;

  static Intervals compute(MachineFunction &, LiveIntervals &LIS, Diary &Out) {
    Out.Lines.emplace_back("computed");
    return {&LIS};
  }
};

struct Keep {
  static constexpr StringLiteral Name = "keep";
  using Preserves =
      Analyses<CFGAnalyses, SlotIndexes, LiveIntervals, Intervals>;

  bool run(MachineFunction &MF, const Intervals &Own, LiveIntervals &LIS,
           const MachineLoopInfo &Loops, AAResults &) {
    EXPECT_EQ(Own.LIS, &LIS);
    EXPECT_EQ(LIS.getMBBFromIndex(LIS.getMBBStartIdx(&MF.front())),
              &MF.front());
    EXPECT_TRUE(Loops.empty());
    return true;
  }
};

struct Lose {
  static constexpr StringLiteral Name = "lose";
  using Preserves = Analyses<CFGAnalyses, SlotIndexes, LiveIntervals>;
  bool run(MachineFunction &, const Intervals &) { return true; }
};

struct LeaveSSA {
  static constexpr StringLiteral Name = "leave-ssa";
  static constexpr Property Needs[] = {Property::IsSSA};
  static constexpr Property Clears[] = {Property::IsSSA};
  bool run(MachineFunction &) { return false; }
};

struct WantSSA {
  static constexpr StringLiteral Name = "want-ssa";
  static constexpr Property Needs[] = {Property::IsSSA};
  bool run(MachineFunction &) { return false; }
};

struct Impostor {
  static constexpr StringLiteral Name = "greedy";
  bool run(MachineFunction &) { return false; }
};

struct PortTest : BothManagers {
  /// The diary of one small function, or the error.
  static std::vector<std::string> run(const Extension &Extend,
                                      StringRef Attributes = "",
                                      const Options &Opts = getOptions()) {
    std::vector<std::string> Lines;
    struct Kept : Diary {
      std::vector<std::string> *Copy = nullptr;
      Error finish() const {
        *Copy = Lines;
        return Error::success();
      }
    };
    std::string Code = compile(
        Opts,
        [&](Registry &R) {
          R.addProvider<Diary>([&](Module &) {
            return std::make_unique<Kept>(Kept{{}, &Lines});
          });
          Extend(R);
        },
        ("define i32 @f(i32 %x) " + Attributes + " { ret i32 %x }").str());
    return StringRef(Code).starts_with("error") ? std::vector{Code} : Lines;
  }
};

} // namespace

TEST_P(PortTest, InsertsByName) {
  EXPECT_THAT(run([](Registry &R) {
                R.addPass<Note>(after("virtregrewriter"), "c");
                R.addPass<Note>(before("greedy"), "b");
                R.addPass<Note>(before("machine-cse"), "a");
                R.addPass<Note>(replace("machine-cp"), "d");
                R.addPass<Note>(after("machine-cp", 1), "e");
              }),
              ElementsAre("a:ssa", "b:virtual", "c:physical", "d:physical",
                          "e:physical", "d:physical"));
}

TEST_P(PortTest, OptNoneSkipsAllButMandatoryPasses) {
  EXPECT_THAT(run(
                  [](Registry &R) {
                    R.addPass<Note>(after("postrapseudos"), "optional");
                    R.addPass<AlwaysNote>(after("postrapseudos"),
                                          Note{"mandatory"});
                  },
                  "noinline optnone"),
              ElementsAre("mandatory:physical"));
}

TEST_P(PortTest, ComputesAnAnalysisAgainOnlyWhenItIsLost) {
  auto Extend = [](Registry &R) {
    R.addPass<Keep>(after("register-coalescer"));
    R.addPass<Lose>(after("register-coalescer"));
    R.addPass<Note>(after("register-coalescer"), "lost");
    R.addPass<Keep>(after("register-coalescer"));
  };
  auto Expected = ElementsAre("computed", "lost:virtual", "computed");
  EXPECT_THAT(run(Extend), Expected);
  if (!GetParam())
    return;
  Options Adapted = getOptions();
  Adapted.Pipeline.Legacy = {"all"};
  EXPECT_THAT(run(Extend, "", Adapted), Expected);
}

TEST_P(PortTest, KeepsAndChecksProperties) {
  EXPECT_THAT(run([](Registry &R) {
                R.addPass<LeaveSSA>(before("phi-node-elimination"));
                R.addPass<Note>(after("leave-ssa"), "then");
              }),
              ElementsAre("then:virtual"));
#ifndef NDEBUG
  if (!GetParam())
    GTEST_SKIP() << "this LLVM's legacy manager ends the process itself";
#endif
  EXPECT_THAT(
      run([](Registry &R) { R.addPass<WantSSA>(before("greedy")); }),
      ElementsAre(HasSubstr("'want-ssa' needs the properties [IsSSA]")));
}

TEST_P(PortTest, NamesWhatIsWrongWithARegistration) {
  EXPECT_THAT(run([](Registry &R) { R.addPass<Note>(before("gredy"), ""); }),
              ElementsAre("error: cannot place pass 'note': this pipeline has "
                          "no pass 'gredy'; did you mean 'greedy'?"));
  EXPECT_THAT(run([](Registry &R) { R.addPass<Note>(after("greedy", 3), ""); }),
              ElementsAre(HasSubstr("has 2 of 'greedy'")));
  EXPECT_THAT(
      run([](Registry &R) { R.addPass<Impostor>(); }),
      ElementsAre(HasSubstr("two passes or analyses are named 'greedy'")));
  EXPECT_THAT(
      compile(getOptions(),
              [](Registry &R) { R.addPass<Note>(before("greedy"), ""); }),
      testing::ContainsRegex("pass 'note' needs '.*Diary', which is not "
                             "registered; add it with Registry::addProvider"));
}

PASSPORT_UNDER_BOTH(PortTest);
