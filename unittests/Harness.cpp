#include "Harness.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace passport;

std::unique_ptr<TargetMachine> test::makeTarget(StringRef Name,
                                                CodeGenOptLevel Level) {
  [[maybe_unused]] static const bool Initialized = [] {
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
    return true;
  }();
  Triple Of(Name);
  std::string Problem;
  const Target *Found = TargetRegistry::lookupTarget(Of, Problem);
  if (!Found)
    return nullptr;
  return std::unique_ptr<TargetMachine>(Found->createTargetMachine(
      Of, "", "", TargetOptions(), std::nullopt, std::nullopt, Level));
}

std::unique_ptr<Module> test::parse(StringRef IR, LLVMContext &Ctx) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(IR, Problem, Ctx);
  if (!M)
    reportFatalUsageError(Problem.getMessage());
  return M;
}

std::string test::getSpillingIR() {
  return cantFail(errorOrToExpected(MemoryBuffer::getFile(
                      PASSPORT_TEST_INPUTS "/cases/anonymous.ll")))
      ->getBuffer()
      .str();
}

std::string test::emit(Pipeline &P, StringRef IR) {
  LLVMContext Ctx;
  std::string Text;
  raw_string_ostream OS(Text);
  if (Error E = P.emit(*parse(IR, Ctx), OS, CodeGenFileType::AssemblyFile)) {
    EXPECT_EQ(Text, "");
    return "error: " + toString(std::move(E));
  }
  return Text;
}

std::string test::compile(const Options &Opts, const Extension &Extend,
                          StringRef IR) {
  std::unique_ptr<TargetMachine> TM = makeTarget();
  Expected<Pipeline> P = Pipeline::create(*TM, Opts, Extend);
  return P ? emit(*P, IR) : "error: " + toString(P.takeError());
}
