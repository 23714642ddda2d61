// A program that links Passport, and generates code without it. It has an
// option of the same name as one of the plugin's.

#include "passport/Model.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

static cl::opt<std::string> OwnModel("regalloc-model");

int main() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  Triple Host(sys::getProcessTriple());
  std::string Why;
  std::unique_ptr<TargetMachine> TM(
      TargetRegistry::lookupTarget(Host, Why)->createTargetMachine(
          Host, "", "", {}, std::nullopt));
  LLVMContext Ctx;
  Module M("", Ctx);
  M.setDataLayout(TM->createDataLayout());
  raw_null_ostream Code;
  legacy::PassManager PM;
  TM->addPassesToEmitFile(PM, Code, nullptr, CodeGenFileType::ObjectFile);
  PM.run(M);

  outs() << cl::getRegisteredOptions().count("passport-new-pm") << " options\n";
  return passport::Model::getEmbeddedFile().empty();
}
