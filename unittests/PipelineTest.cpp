#include "Harness.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/LegacyPassManager.h"

using namespace llvm;
using namespace passport;
using namespace passport::test;
using testing::HasSubstr;

namespace {
struct PipelineTest : BothManagers {};
} // namespace

TEST_P(PipelineTest, GivesStockLLVMsCodeEveryTime) {
  std::string Stock;
  {
    std::unique_ptr<TargetMachine> TM = makeTarget();
    LLVMContext Ctx;
    std::unique_ptr<Module> M = parse(getSpillingIR(), Ctx);
    M->setDataLayout(TM->createDataLayout());
    SmallString<0> Text;
    raw_svector_ostream OS(Text);
    legacy::PassManager PM;
    TM->addPassesToEmitFile(PM, OS, nullptr, CodeGenFileType::AssemblyFile);
    PM.run(*M);
    Stock = Text.str();
  }
  ASSERT_THAT(Stock, HasSubstr("clobber"));

  Options Opts = getOptions();
  Opts.Pipeline.Summary = true;
  std::unique_ptr<TargetMachine> TM = makeTarget();
  Pipeline P = cantFail(Pipeline::create(*TM, Opts));
  for (unsigned I = 0; I != 3; ++I) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(emit(P, getSpillingIR()), Stock);
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                HasSubstr(GetParam() ? "the new pass" : "the legacy pass"));
  }
}

TEST_P(PipelineTest, ReturnsErrorsAndCarriesOn) {
  std::unique_ptr<TargetMachine> TM = makeTarget();
  Pipeline P = cantFail(Pipeline::create(*TM, getOptions()));
  EXPECT_THAT(emit(P, R"(define void @f() {
                           call void asm "", "{nonesuch}"(i32 0)
                           ret void
                         })"),
              HasSubstr("allocate input reg"));
  EXPECT_THAT(emit(P, R"(target datalayout = "E")"),
              HasSubstr("error: the data layout"));
  EXPECT_EQ(emit(P, getSpillingIR()), compile({}));
}

TEST_P(PipelineTest, RefusesBadOptionsWithoutExiting) {
  Options Opts = getOptions();
  Opts.Eviction = {AdvisorMode::Release, "/no/such/model", "", ""};
  EXPECT_THAT(compile(Opts), HasSubstr("cannot load '/no/such/model'"));

  Opts = getOptions();
  Opts.Pipeline.Native = {"gredy"};
  EXPECT_THAT(compile(Opts), HasSubstr(GetParam() ? "did you mean 'greedy'"
                                                  : "has no effect"));
}

PASSPORT_UNDER_BOTH(PipelineTest);

namespace {
struct Unregistered : AnalysisInfoMixin<Unregistered> {
  static inline AnalysisKey Key;
  struct Result {};
  Result run(MachineFunction &, MachineFunctionAnalysisManager &) { return {}; }
};

struct IdleLegacy : MachineFunctionPass {
  static inline char ID;
  IdleLegacy() : MachineFunctionPass(ID) {}

protected:
  bool runOnMachineFunction(MachineFunction &) override { return false; }
};

struct NeedyTwin : PassInfoMixin<NeedyTwin> {
  PreservedAnalyses run(MachineFunction &MF,
                        MachineFunctionAnalysisManager &AM) {
    AM.getResult<Unregistered>(MF);
    return PreservedAnalyses::all();
  }
};
} // namespace

TEST(Pipeline, ReturnsAnErrorWhenATwinAsksForAnUnknownAnalysis) {
  Options Opts;
  Opts.Pipeline.NewPM = true;
  EXPECT_THAT(compile(Opts,
                      [](Registry &R) {
                        R.addLegacyPass<IdleLegacy, NeedyTwin>(
                            "idle", after("machine-cse"));
                      }),
              HasSubstr("error: pass 'idle' needs the analysis"));
  EXPECT_EQ(compile(Opts), compile({}));
}
