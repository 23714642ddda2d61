// A pass that is not plain has its algorithm in a class that serves both
// managers already, so the new passes only make or call that.

#include "Porter/Write/Parts.h"
#include "absl/strings/str_replace.h"
#include "clang/AST/DeclTemplate.h"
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

/// With no default values.
static std::vector<std::string> listParameters(const Source &S,
                                               const CXXConstructorDecl &Ctor) {
  std::vector<std::string> All;
  for (const ParmVarDecl *Each : Ctor.parameters())
    All.emplace_back(S.textOf(
        S.spanOf(SourceRange(Each->getBeginLoc(), Each->getLocation()))));
  return All;
}

static const CXXConstructExpr &getBaseCall(const CXXConstructorDecl &Ctor) {
  return *cast<CXXConstructExpr>(
      (*Ctor.init_begin())->getInit()->IgnoreImplicit());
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

  std::vector<std::string> Parameters = listParameters(S, Ctor);
  Templates T{S, Plan};
  Made.Declaration =
      T.format("class $0 : public @SelectionDAGISelPass {\npublic:\n$1;\n};\n",
               Made.NewClass, writeSignature(Made.NewClass, Parameters));
  std::string Definition = T.format(
      "$0$1::$1($2) : SelectionDAGISelPass($3) {}\n",
      Out.InTree ? S.Prefix : "", Made.NewClass, llvm::join(Parameters, ", "),
      S.textOf(*getBaseCall(Ctor).getArg(1)));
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
@Module &M = *MF.getFunction().getParent();
auto &Proxy = MFAM.getResult<@ModuleAnalysisManagerMachineFunctionProxy>(MF);
@AsmPrinter &Printer = Proxy.getCachedResult<@AsmPrinterAnalysis>(M)->getPrinter();
setupMachineFunctionAsmPrinter(MFAM, MF, Printer);
$1Printer.runOnMachineFunction(MF);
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
  std::string Settings;
  for (const compat::PrinterMember *Row : Plan.PrinterMembers) {
    Settings += T.format(
        "if (auto *Result = Proxy.getCachedResult<@$0>(M))\nPrinter.$1;\n",
        Row->Analysis, Row->Setting);
    Out.Includes.emplace_back(Row->Header);
  }
  add(std::move(Made), Plan, S.Text.size(),
      T.format(PrinterModuleRun, Named + "BeginPass", "doInitialization") +
          T.format(PrinterFunctionRun, Named + "Pass", Settings) +
          T.format(PrinterModuleRun, Named + "EndPass", "doFinalization"),
      Out);
}

static PortedPass nameNewPass(const LegacyPass &P, const Rendering &Out) {
  PortedPass Made(P);
  Made.NewClass = nameClass(Out.S, P, "Pass", "NewPMPass");
  Made.Creator = P.hasOwnCreator() ? nameOf(P.Makers.front()) : "";
  Made.Headers = {getManagerHeader(P.On).str()};
  if (Out.InTree)
    Made.NewClass = Out.InTree(Made);
  return Made;
}

/// It holds its base's port, and does not derive from that, so as to have a
/// name of its own.
void porter::renderDerived(const PortPlan &Plan, Rendering &Out) {
  const Source &S = Out.S;
  const LegacyPass &P = Plan.Pass;
  const CXXConstructorDecl &Ctor = *P.Constructors.front();
  const CXXRecordDecl &Base = *findBaseTwin(S, P);
  PortedPass Made = nameNewPass(P, Out);
  Made.Headers.push_back(S.includeOf(Base));
  Made.NeedsArguments = Ctor.getNumParams();

  std::vector<StringRef> Arguments;
  for (const Expr *Value : getBaseCall(Ctor).arguments())
    if (!isa<CXXDefaultArgExpr>(Value) && nameOf(referent(Value)) != "ID")
      Arguments.push_back(S.textOf(*Value));
  Templates T{S, Plan};
  std::vector<std::string> Parameters = listParameters(S, Ctor);
  Made.Declaration =
      T.format("class $0 : public @$1<$0> {\n$2 Common;\n\npublic:\n$3;\n\n"
               "@PreservedAnalyses run(%N);\n};\n",
               Made.NewClass,
               nameOf(Base.bases_begin()->getType()->getAsCXXRecordDecl()),
               S.spell(Base), writeSignature(Made.NewClass, Parameters));
  std::string Definition = T.format(
      "$0$1::$1($2) : Common($3) {}\n\n"
      "@PreservedAnalyses $0$1::run(%N) {\nreturn Common.run(%U, %M);\n}\n",
      Out.InTree ? S.Prefix : "", Made.NewClass, llvm::join(Parameters, ", "),
      llvm::join(Arguments, ", "));
  add(std::move(Made), Plan, findEnd(S, &Ctor), Definition, Out);
}

constexpr char ThunksClass[] = R"(class $0 : public @RequiredPassInfoMixin<$0> {
struct State;
std::shared_ptr<State> Inserters;

public:
@PreservedAnalyses run(%N);
};
)";

constexpr char ThunksRun[] = R"(struct $0::State {
$1const @Module *Owner = nullptr;
};

@PreservedAnalyses $0::run(%N) {
@Module &M = *MF.getFunction().getParent();
@MachineModuleInfo &MMI = MFAM.getResult<@ModuleAnalysisManagerMachineFunctionProxy>(MF).getCachedResult<@MachineModuleAnalysis>(M)->getMMI();
if (!Inserters)
Inserters = std::make_shared<State>();
if (std::exchange(Inserters->Owner, &M) != &M) {
$2}

bool Changed = false;
$3return Changed ? @getMachineFunctionPassPreservedAnalyses() : @PreservedAnalyses::all();
}
)";

void porter::renderThunks(const PortPlan &Plan, Rendering &Out) {
  const Source &S = Out.S;
  const LegacyPass &P = Plan.Pass;
  Templates T{S, Plan};
  std::string Members, Starts, Runs;
  for (const TemplateArgument &Each :
       cast<ClassTemplateSpecializationDecl>(P.getBase())
           ->getTemplateArgs()[0]
           .pack_elements()) {
    std::string Name =
        "The" + nameOf(Each.getAsType()->getAsCXXRecordDecl()).str();
    Members += S.spell(Each.getAsType()) + " " + Name + ";\n";
    Starts += "Inserters->" + Name + ".init(M);\n";
    Runs += "Changed |= Inserters->" + Name + ".run(MMI, MF);\n";
  }
  PortedPass Made = nameNewPass(P, Out);
  Made.Declaration = T.format(ThunksClass, Made.NewClass);
  std::string Definition =
      T.format(ThunksRun, (Out.InTree ? S.Prefix : "") + Made.NewClass, Members,
               Starts, Runs);
  add(std::move(Made), Plan, findEnd(S, P.Class), Definition, Out);
}
