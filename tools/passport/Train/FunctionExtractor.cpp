#include "Compat/Release.h"
#include "Support/Files.h"
#include "Train/Batches.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace passport;

static std::string extract(const Module &Whole, ArrayRef<std::string> Names) {
  ValueToValueMapTy Map;
  std::unique_ptr<Module> Part =
      CloneModule(Whole, Map, [&](const GlobalValue *Value) {
        // Instruction selection reads strings and tables.
        if (const auto *Variable = dyn_cast<GlobalVariable>(Value))
          return Variable->isConstant() && Variable->hasInitializer() &&
                 isa<ConstantData>(Variable->getInitializer());
        return isa<Function>(Value) && is_contained(Names, Value->getName());
      });
  compat::removeInlineAsm(*Part);
  auto IsIdle = [&](GlobalValue &Value) {
    Value.removeDeadConstantUsers();
    return Value.use_empty() && !is_contained(Names, Value.getName());
  };
  // An ifunc is cloned whatever is asked, and its resolver is not.
  for (GlobalIFunc &Indirect : make_early_inc_range(Part->ifuncs())) {
    Indirect.replaceAllUsesWith(Indirect.getResolver());
    Indirect.eraseFromParent();
  }
  for (GlobalValue &Value : make_early_inc_range(Part->global_values()))
    if (IsIdle(Value))
      Value.eraseFromParent();

  std::string Bytes;
  raw_string_ostream OS(Bytes);
  WriteBitcodeToFile(*Part, OS);
  return Bytes;
}

Error passport::extractFunctions(StringRef Source, ArrayRef<Extract> Wanted) {
  if (Wanted.empty())
    return Error::success();
  LLVMContext Ctx;
  SMDiagnostic Why;
  std::unique_ptr<Module> Whole = parseIRFile(Source, Why, Ctx);
  if (!Whole)
    return fileError(Source, Why.getMessage());
  StripDebugInfo(*Whole);
  for (const Extract &Each : Wanted)
    if (Error E = writeFile(Each.Path, extract(*Whole, Each.Functions)))
      return E;
  return Error::success();
}
