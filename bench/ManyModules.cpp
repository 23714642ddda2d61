// Compiles a module 1,000 times through one Pipeline, as a JIT would, and
// reports the heap in use after the 100th and after the last:
//
//   build/bin/passport-many-modules test/Inputs/cases/anonymous.ll

#include "passport/Pipeline.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include <benchmark/benchmark.h>

using namespace llvm;

static const ExitOnError Check("passport-many-modules: ");

static void compileOnce(passport::Pipeline &P, const char *Path) {
  LLVMContext Ctx;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Path, Problem, Ctx);
  if (!M)
    Check(createStringError(Problem.getMessage()));
  Check(P.emit(*M, nulls()));
}

static void compileMany(benchmark::State &State, const char *Path, bool NewPM) {
  std::unique_ptr<TargetMachine> TM = Check(
      Check(orc::JITTargetMachineBuilder::detectHost()).createTargetMachine());
  passport::Options Opts;
  Opts.Pipeline.NewPM = NewPM;
  Opts.Eviction.Mode = passport::AdvisorMode::Release;
  passport::Pipeline P = Check(passport::Pipeline::create(*TM, Opts));

  auto HeapKiB = [] { return double(sys::Process::GetMallocUsage()) / 1024; };
  unsigned Done = 0;
  while (State.KeepRunning()) {
    compileOnce(P, Path);
    if (++Done == 100)
      State.counters["KiB_at_100"] = HeapKiB();
  }
  State.counters["KiB_at_end"] = HeapKiB();
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  if (Argc != 2)
    Check(createStringError("give one module, of IR or bitcode"));
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  for (bool NewPM : {false, true})
    benchmark::RegisterBenchmark(NewPM ? "new" : "legacy", compileMany, Argv[1],
                                 NewPM)
        ->Iterations(1000)
        ->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
