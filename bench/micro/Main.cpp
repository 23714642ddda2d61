#include "Micro.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace passport;

static const ExitOnError Check("passport-micro: ");

void micro::compile(const char *Path, const Options &Opts,
                    const Extension &Extend) {
  LLVMContext Ctx;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Path, Problem, Ctx);
  Check(M ? Error::success() : createStringError(Problem.getMessage()));
  if (M->getFunctionDefs().empty())
    Check(createStringError("the module defines no function"));
  auto Host = Check(orc::JITTargetMachineBuilder::detectHost());
  Check(
      Check(Pipeline::create(*Check(Host.createTargetMachine()), Opts, Extend))
          .emit(*M, nulls()));
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  if (Argc != 2)
    Check(createStringError("name the module to compile"));
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  micro::addInferenceCases();
  micro::addFunctionCases(Argv[1]);
  micro::addPassCases(Argv[1]);
  return benchmark::RunSpecifiedBenchmarks() == 0;
}
