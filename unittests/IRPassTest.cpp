// Declared passes on the IR, and what any declared pass may take.

#include "Harness.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;
using namespace passport::test;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr StringLiteral Loops = R"(
  define void @count(ptr %p) {
  entry:
    br label %loop
  loop:
    %i = phi i32 [0, %entry], [%next, %loop]
    store volatile i32 %i, ptr %p
    %next = add i32 %i, 1
    %more = icmp ult i32 %next, 10
    br i1 %more, label %loop, label %end
  end:
    ret void
  }
  define void @lazy() noinline optnone {
    ret void
  })";

namespace {

using Lines = std::vector<std::string>;

struct TakesAll {
  static constexpr StringLiteral Name = "takes-all";
  using Preserves = Analyses<AllAnalyses>;
  Lines *Said;

  bool run(Function &F, DominatorTree &Tree, const PostDominatorTree &Post,
           LoopInfo &LI, ScalarEvolution &SE, BlockFrequencyInfo &Frequencies,
           BranchProbabilityInfo &, TargetLibraryInfo &Library,
           const TargetTransformInfo &Costs, AssumptionCache &, AAResults &,
           OptimizationRemarkEmitter &Remarks, ProfileSummaryInfo &Profile,
           MachineModuleInfo &MMI, const TargetMachine &TM) const {
    const Loop *Only = *LI.begin();
    EXPECT_EQ(Tree.getRoot(), &F.front());
    EXPECT_TRUE(Post.dominates(Only->getHeader(), &F.front()));
    EXPECT_GT(Frequencies.getBlockFreq(Only->getHeader()),
              Frequencies.getEntryFreq());
    EXPECT_TRUE(Library.has(LibFunc_memcpy));
    EXPECT_TRUE(Costs.isTypeLegal(Type::getInt64Ty(F.getContext())));
    EXPECT_FALSE(Profile.hasProfileSummary());
    EXPECT_EQ(&MMI.getTarget(), &TM);
    Said->push_back(formatv("{0} loops {1} times", F.getName(),
                            SE.getSmallConstantTripCount(Only)));
    Remarks.emit([&] {
      return OptimizationRemark("takes-all", "Seen", &F) << "on the IR";
    });
    return false;
  }
};

struct MachineTakesIR {
  static constexpr StringLiteral Name = "machine-takes-ir";
  Lines *Said;

  bool run(MachineFunction &MF, const LoopInfo &LI, ProfileSummaryInfo &Profile,
           MachineModuleInfo &MMI, TargetMachine &TM,
           MachineOptimizationRemarkEmitter &Remarks) const {
    EXPECT_FALSE(Profile.hasProfileSummary());
    EXPECT_EQ(MMI.getMachineFunction(MF.getFunction()), &MF);
    EXPECT_EQ(&TM, &MF.getTarget());
    Said->push_back(formatv("{0} has {1} loop", MF.getName(),
                            LI.getTopLevelLoops().size()));
    Remarks.emit([&] {
      return MachineOptimizationRemark("machine-takes-ir", "Seen", nullptr,
                                       &MF.front())
             << "on machine code";
    });
    return false;
  }
};

struct AddsGlobal {
  static constexpr StringLiteral Name = "adds-global";
  bool run(Module &M, TargetMachine &TM, Lines &Said) const {
    Type *Byte = Type::getInt8Ty(M.getContext());
    M.insertGlobalVariable(new GlobalVariable(
        Byte, /*isConstant=*/true, GlobalValue::ExternalLinkage,
        ConstantInt::get(Byte, Said.size()),
        "for_" + TM.getTargetTriple().getArchName()));
    Said.emplace_back("once");
    return true;
  }
};

struct Splits {
  static constexpr StringLiteral Name = "splits";
  bool run(Function &F, DominatorTree &Tree) const {
    EXPECT_TRUE(Tree.verify());
    return F.front().splitBasicBlock(F.front().getTerminator());
  }
};

struct Peeks {
  static constexpr StringLiteral Name = "peeks";
  using Preserves = Analyses<AllAnalyses>;
  Lines *Said;
  bool run(MachineFunction &, const LiveIntervals *LIS, Lines *Absent) const {
    EXPECT_EQ(Absent, nullptr);
    Said->emplace_back(LIS ? "at hand" : "absent");
    return false;
  }
};

struct Hooked {
  static constexpr StringLiteral Name = "hooked";
  Lines *Said;
  unsigned Runs = 0;
  void doInitialization(Module &M) const {
    Said->push_back(formatv("before {0} functions", M.size()));
  }
  bool run(MachineFunction &) { return ++Runs == 0; }
  bool doFinalization(Module &) const {
    Said->push_back(formatv("after {0} runs", Runs));
    return false;
  }
};

struct Misplaced {
  static constexpr StringLiteral Name = "misplaced";
  bool run(Function &, LiveIntervals &) { return false; }
};

struct TooWide {
  static constexpr StringLiteral Name = "too-wide";
  bool run(Module &, DominatorTree &) { return false; }
};

struct RemarkCollector final : DiagnosticHandler {
  explicit RemarkCollector(Lines &Said) : Said(Said) {}
  bool isAnyRemarkEnabled() const override { return true; }
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
        Remark && Remark->getRemarkName() == "Seen")
      Said.push_back(Remark->getMsg());
    return true;
  }
  Lines &Said;
};

struct IRPassTest : BothManagers {
  Lines Said;
};

} // namespace

TEST_P(IRPassTest, GivesLLVMsAnalysesAndRemarksAndSkipsOptNone) {
  std::unique_ptr<TargetMachine> TM = makeTarget();
  Pipeline P = cantFail(Pipeline::create(*TM, getOptions(), [&](Registry &R) {
    R.addPass<TakesAll>(before("codegenprepare"), &Said);
    R.addPass<MachineTakesIR>(after("machine-cse"), &Said);
  }));
  LLVMContext Ctx;
  Ctx.setDiagnosticHandler(std::make_unique<RemarkCollector>(Said));
  cantFail(P.emit(*parse(Loops, Ctx), nulls()));
  EXPECT_THAT(Said, ElementsAre("count loops 10 times", "on the IR",
                                "count has 1 loop", "on machine code"));
}

TEST_P(IRPassTest, RunsAModulePassOnce) {
  EXPECT_THAT(compile(
                  getOptions(),
                  [](Registry &R) {
                    R.addProvider<Lines>();
                    R.addPass<AddsGlobal>(before("codegenprepare"));
                  },
                  Loops),
              testing::AllOf(HasSubstr("for_x86_64:"),
                             testing::Not(HasSubstr("for_x86_64."))));
}

TEST_P(IRPassTest, RecomputesWhatAFunctionPassGivesUp) {
  Extension Twice = [](Registry &R) {
    R.addPass<Splits>(before("codegenprepare"));
    R.addPass<Splits>(after("codegenprepare"));
  };
  std::string Code = compile(getOptions(), Twice, Loops);
  EXPECT_THAT(Code, HasSubstr("count:"));
  EXPECT_EQ(Code, compile({}, Twice, Loops));
}

TEST_P(IRPassTest, GivesAnOptionalAnalysisOnlyWhereItIsAtHand) {
  compile(
      getOptions(),
      [&](Registry &R) {
        for (StringRef Name :
             {"machine-cse", "register-coalescer", "postrapseudos"})
          R.addPass<Peeks>(after(Name), &Said);
      },
      Loops);
  EXPECT_THAT(Said, ElementsAre("absent", "at hand", "absent"));
}

TEST_P(IRPassTest, StartsAndEndsAPassOnceHoweverOftenItIsScheduled) {
  compile(
      getOptions(),
      [&](Registry &R) {
        R.addPass<Hooked>(passport::replace("dead-mi-elimination"), &Said);
      },
      Loops);
  EXPECT_THAT(Said, ElementsAre("before 2 functions", "after 2 runs"));
}

TEST_P(IRPassTest, RefusesAnAnalysisOfAnotherKindOfCode) {
  EXPECT_THAT(compile(getOptions(),
                      [](Registry &R) {
                        R.addPass<Misplaced>(before("codegenprepare"));
                      }),
              HasSubstr("'misplaced' cannot take 'LiveIntervals', which is "
                        "about machine code"));
  EXPECT_THAT(compile(getOptions(),
                      [](Registry &R) {
                        R.addPass<TooWide>(before("codegenprepare"));
                      }),
              HasSubstr("'too-wide' cannot take 'DominatorTree', which is "
                        "about one function"));
}

PASSPORT_UNDER_BOTH(IRPassTest);
