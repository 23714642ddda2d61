// An ORC JIT that generates code under the new pass manager, with the release
// advisor. It runs the main function of the modules that it is given:
//
//   clang-22 -O2 -c -emit-llvm hello.c
//   passport-jit hello.bc

#include "passport/Pipeline.h"
#include "llvm/ExecutionEngine/Orc/IRCompileLayer.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/TargetProcess/TargetExecutionUtils.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using IRCompiler = orc::IRCompileLayer::IRCompiler;

static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("<modules>"));
static cl::opt<bool> Verbose("verbose", cl::desc("Say what each module ran"));

namespace {

class PassportCompiler final : public IRCompiler {
public:
  PassportCompiler(std::unique_ptr<TargetMachine> TM, passport::Pipeline P)
      : IRCompiler(orc::irManglingOptionsFromTargetOptions(TM->Options)),
        TM(std::move(TM)), Pipeline(std::move(P)) {}

  Expected<std::unique_ptr<MemoryBuffer>> operator()(Module &M) override {
    SmallVector<char, 0> Object;
    raw_svector_ostream OS(Object);
    if (Error E = Pipeline.emit(M, OS))
      return E;
    return std::make_unique<SmallVectorMemoryBuffer>(
        std::move(Object), M.getName(), /*RequiresNullTerminator=*/false);
  }

private:
  std::unique_ptr<TargetMachine> TM;
  passport::Pipeline Pipeline;
};

} // namespace

static Expected<std::unique_ptr<IRCompiler>>
makeCompiler(orc::JITTargetMachineBuilder Builder) {
  Expected<std::unique_ptr<TargetMachine>> TM = Builder.createTargetMachine();
  if (!TM)
    return TM.takeError();
  passport::Options Opts;
  Opts.Pipeline.NewPM = true;
  Opts.Pipeline.Summary = Verbose;
  Opts.Eviction.Mode = passport::AdvisorMode::Release;
  Expected<passport::Pipeline> P = passport::Pipeline::create(**TM, Opts);
  if (!P)
    return P.takeError();
  return std::make_unique<PassportCompiler>(std::move(*TM), std::move(*P));
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  cl::ParseCommandLineOptions(Argc, Argv, "Runs modules through Passport\n");

  ExitOnError Check("passport-jit: ");
  std::unique_ptr<orc::LLJIT> JIT = Check(
      orc::LLJITBuilder().setCompileFunctionCreator(makeCompiler).create());
  for (const std::string &Path : Inputs) {
    auto Ctx = std::make_unique<LLVMContext>();
    SMDiagnostic Problem;
    std::unique_ptr<Module> M = parseIRFile(Path, Problem, *Ctx);
    if (!M) {
      Problem.print("passport-jit", errs());
      return 1;
    }
    Check(JIT->addIRModule({std::move(M), std::move(Ctx)}));
  }
  Check(JIT->initialize(JIT->getMainJITDylib()));
  auto *Main = Check(JIT->lookup("main")).toPtr<int(int, char **)>();
  int Status = orc::runAsMain(Main, {}, StringRef(Inputs.front()));
  Check(JIT->deinitialize(JIT->getMainJITDylib()));
  return Status;
}
