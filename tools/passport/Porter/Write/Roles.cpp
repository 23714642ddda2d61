// A selector and a printer have their algorithm in a class that serves both
// managers already, so the new passes only make or call that.

#include "Porter/Write/Parts.h"
#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static void add(PortedPass Made, const PortPlan &Plan, size_t At,
                const std::string &Definition, Rendering &Out) {
  if (!Out.InTree) {
    Out.Edits.insert(At, "\n" + std::exchange(Made.Declaration, ""));
    llvm::append_range(Out.Includes, Made.Headers);
  }
  Out.Edits.insert(At, "\n" + Definition);
  Out.add(std::move(Made), Plan, Plan.Pass);
}

void porter::renderSelector(const PortPlan &Plan, Rendering &Out) {
  const Source &S = Out.S;
  const LegacyPass &P = Plan.Pass;
  const CXXConstructorDecl &Ctor = *P.Constructors.front();
  PortedPass Made(P);
  Made.NewClass =
      absl::StrReplaceAll(P.Stem, {{"DAGToDAGISel", "ISelDAGToDAG"}}) + "Pass";
  Made.Creator = nameOf(P.Makers.front());
  Made.Headers = {"llvm/CodeGen/SelectionDAGISel.h"};

  std::vector<StringRef> Parameters, Arguments;
  for (const ParmVarDecl *Each : Ctor.parameters()) {
    QualType Type = Each->getType();
    Parameters.push_back(S.textOf(
        S.spanOf(SourceRange(Each->getBeginLoc(), Each->getLocation()))));
    if (isKindOf(Type->getPointeeCXXRecordDecl(), "TargetMachine"))
      Arguments.emplace_back(Type->isPointerType() ? "this" : "*this");
    else if (isLLVM(Type->getAsTagDecl(), "CodeGenOptLevel"))
      Arguments.emplace_back("getOptLevel()");
  }
  Made.NeedsArguments = Arguments.size() != Parameters.size();
  Made.SelectorArguments = llvm::join(Arguments, ", ");

  const auto *ToBase =
      cast<CXXConstructExpr>((*Ctor.init_begin())->getInit()->IgnoreImplicit());
  Templates T{S, Plan};
  std::string List = llvm::join(Parameters, ", ");
  Made.Declaration = T.format(
      "class $0 : public @SelectionDAGISelPass {\npublic:\n$1$0($2);\n};\n",
      Made.NewClass, Parameters.size() == 1 ? "explicit " : "", List);
  std::string Definition =
      T.format("$0$1::$1($2) : SelectionDAGISelPass($3) {}\n",
               Out.InTree ? S.Prefix : "", Made.NewClass, List,
               S.textOf(*ToBase->getArg(1)));
  add(std::move(Made), Plan, findEnd(S, &Ctor), Definition, Out);
}

constexpr char PrinterClass[] =
    R"(class $0 : public @RequiredPassInfoMixin<$0> {
public:
@PreservedAnalyses run(@$1 &$2, @$1AnalysisManager &$2AM);
};
)";

constexpr char PrinterModuleRun[] =
    R"(@PreservedAnalyses $0::run(@Module &M, @ModuleAnalysisManager &MAM) {
@AsmPrinter &Printer = MAM.getResult<@AsmPrinterAnalysis>(M).getPrinter();
setupModuleAsmPrinter(M, MAM, Printer);
Printer.$1(M);
return @PreservedAnalyses::all();
}
)";

constexpr char PrinterFunctionRun[] = R"(
@PreservedAnalyses $0::run(%u &MF, %m &MFAM) {
@AsmPrinter &Printer = MFAM.getResult<@ModuleAnalysisManagerMachineFunctionProxy>(MF).getCachedResult<@AsmPrinterAnalysis>(*MF.getFunction().getParent())->getPrinter();
setupMachineFunctionAsmPrinter(MFAM, MF, Printer);
Printer.runOnMachineFunction(MF);
return @PreservedAnalyses::all();
}

)";

void porter::renderPrinter(const PortPlan &Plan, Rendering &Out) {
  const Source &S = Out.S;
  Templates T{S, Plan};
  PortedPass Made(Plan.Pass);
  const std::string &Stem = Plan.Pass.Stem;
  Made.NewClass = Stem + "Pass";
  Made.Headers = {"llvm/CodeGen/MachinePassManager.h"};
  Made.Declaration =
      T.format(PrinterClass, Stem + "BeginPass", "Module", "M") + "\n" +
      T.format(PrinterClass, Made.NewClass, "MachineFunction", "MF") + "\n" +
      T.format(PrinterClass, Stem + "EndPass", "Module", "M");
  std::string Named = (Out.InTree ? S.Prefix : "") + Stem;
  llvm::append_values(Out.Includes, "llvm/CodeGen/AsmPrinterAnalysis.h",
                      "llvm/IR/Module.h");
  add(std::move(Made), Plan, S.Text.size(),
      T.format(PrinterModuleRun, Named + "BeginPass", "doInitialization") +
          T.format(PrinterFunctionRun, Named + "Pass") +
          T.format(PrinterModuleRun, Named + "EndPass", "doFinalization"),
      Out);
}
