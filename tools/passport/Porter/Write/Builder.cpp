#include "Porter/Write/Builder.h"
#include "absl/strings/substitute.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

constexpr char Form[] = R"(
namespace {
class $0 : public CodeGenPassBuilder<$0, $1> {
using Base = CodeGenPassBuilder<$0, $1>;

public:
$0($1 &$2, const CGPassBuilderOption &Opts, PassInstrumentationCallbacks *PIC) : CodeGenPassBuilder($2, Opts, PIC) $3

$4};
} // namespace
$5
Error $1::buildCodeGenPipeline$6 {
return $0(*this, Opt, PIC).buildPipeline(MPM, MAM, Out, DwoOut, FileType, Ctx);
}
)";

constexpr StringRef HookParameter = "PassManagerWrapper &PMW";

namespace {
struct BuilderWriter {
  void add(StringRef Type, StringRef Name, StringRef Parameters,
           StringRef Body) {
    Made.Hooks.push_back(
        {Type.str(), Name.str(), Parameters.str(), Body.str()});
  }
  void addMethod(const CXXMethodDecl &Method);
  void addPrinter();

  const Source &S;
  const PassConfig &Config;
  const TwinMap &Twins;
  Builder Made{};
  HookWriter Hooks{S, Config, Twins, Made};
  /// The errors for hooks that a builder would never call.
  std::string Unusable{};
};
} // namespace

void BuilderWriter::addMethod(const CXXMethodDecl &Method) {
  StringRef Name = nameOf(&Method);
  const auto *Body = cast<CompoundStmt>(Method.getBody());
  if (Hooks.givesMachine(Method))
    return;
  // This is how a target says that it keeps its virtual registers.
  if (const Expr *Value = findReturned(Method);
      Name == "createTargetRegisterAllocator" && Value &&
      isa<CXXNullPtrLiteralExpr>(unwrapPass(Value)))
    return;
  bool Overrides = Method.size_overridden_methods();
  if (!Overrides || Name == "createTargetRegisterAllocator") {
    if (!Overrides && Hooks.isOfBuilder(HookWriter::rename(Method)))
      Unusable += Hooks.writeGap(Method.getLocation(), Name,
                                 "a builder would take the helper " + Name +
                                     " for a hook");
    std::vector<StringRef> Parameters;
    if (HookWriter::addsPasses(Method))
      Parameters.emplace_back(HookParameter);
    for (const ParmVarDecl *Each : Method.parameters())
      Parameters.push_back(S.textOf(S.spanOf(Each->getSourceRange())));
    return add(makesPass(Method) ? "void" : S.spell(Method.getReturnType()),
               HookWriter::rename(Method), llvm::join(Parameters, ", "),
               Hooks.writeBody(Method));
  }
  if (Name == "addRegAssignAndRewriteOptimized" && returnsFalse(Body) &&
      Hooks.isOfBuilder("assignsRegisters"))
    return add("bool", "assignsRegisters", "", "return false;");
  if (StringRef Result = Hooks.findResult(Name); !Result.empty())
    return add(Result, HookWriter::rename(Name), HookParameter,
               Hooks.writeBody(Method));
  Unusable += Hooks.writeGap(Method.getLocation(), Name,
                             "a builder has no hook for " + Name);
}

void BuilderWriter::addPrinter() {
  auto Found = Twins.find(PrinterKey.str());
  if (Found == Twins.end())
    return add(
        "void", "addAsmPrinterBegin", HookParameter,
        Hooks.writeGap(Config.Class->getLocation(), "the assembly printer",
                       "no new-PM pass is known for its assembly printer",
                       PrinterKey));
  ArrayRef<std::string> Passes = Found->second.Passes;
  Made.Headers.insert(Found->second.Header);
  add("void", "addAsmPrinterBegin", HookParameter,
      "addModulePass(" + Passes[0] + "(), PMW, /*Force=*/true);");
  add("void", "addAsmPrinter", HookParameter,
      "addMachineFunctionPass(" + Passes[1] + "(), PMW);");
  add("void", "addAsmPrinterEnd", HookParameter,
      "addModulePass(" + Passes[2] + "(), PMW, /*Force=*/true);");
}

Builder porter::draftBuilder(const Source &S, const PassConfig &Config,
                             const TwinMap &Twins) {
  BuilderWriter W{S, Config, Twins};
  Builder &Made = W.Made;
  auto Explain = [&](size_t First) {
    return First < Made.Gaps.size() ? Made.Gaps[First].Why.Reason : "";
  };
  Made.Constructor.Body = W.Hooks.writeBody(*Config.Constructor);
  Made.Constructor.Lack = Explain(0);
  for (const CXXMethodDecl *Method : Config.Methods) {
    size_t Hooks = Made.Hooks.size(), Gaps = Made.Gaps.size();
    W.addMethod(*Method);
    // The error for a hook that a builder lacks is in its constructor.
    Hook &Holder =
        Made.Hooks.size() == Hooks ? Made.Constructor : Made.Hooks.back();
    if (Holder.Lack.empty())
      Holder.Lack = Explain(Gaps);
  }
  std::string First;
  for (const std::string &Class : W.Hooks.Lasting)
    First += "addModulePass(RequireAnalysisPass<" + Class +
             ", Module>(), PMW, /*Force=*/true);\n";
  First += W.Hooks.First;
  if (!First.empty())
    W.add("void", "addGlobalMergePass", HookParameter, StringRef(First).trim());
  size_t Gaps = Made.Gaps.size();
  W.addPrinter();
  Made.Hooks.back().Lack = Explain(Gaps);
  Made.Constructor.Body += W.Unusable;
  return std::move(Made);
}

void porter::includeForBuilder(const Source &S,
                               const std::set<std::string> &Headers,
                               StringRef Path, ChangeSet &Changes) {
  StringRef Included = S.readHeader(BuilderHeader);
  for (const std::string &Header : Headers)
    if (!Included.contains('"' + Header + '"'))
      Changes.include(Path, Header);
}

void porter::writeBuilder(const Source &S, const PassConfig &Config,
                          const Builder &Made, ChangeSet &Changes) {
  StringRef Machine = Config.getMachine().getName();
  std::string Class =
      Machine.rsplit("TargetMachine").first.str() + "CodeGenPassBuilder";
  std::string Declarations, Definitions;
  for (const Hook &Each : Made.Hooks) {
    Declarations += Each.declare() + ";\n";
    Definitions +=
        "\n" + Each.declare(Class + "::") + " " + Each.getBlock() + "\n";
  }
  size_t At = findEnd(S, Config.Creator);
  for (const FunctionDecl *F : S.Functions)
    if (F->getDeclContext() == Config.Class)
      At = std::max(At, findEnd(S, F));

  Draft E(S.Text);
  E.insert(At, absl::Substitute(
                   Form, Class, Machine.str(),
                   Config.Constructor->getParamDecl(0)->getNameAsString(),
                   Made.Constructor.getBlock(), Declarations, Definitions,
                   BuildParameters.str()));
  Changes.edit(S.Path, E);
  Changes.include(S.Path, BuilderHeader);
  // The builder's header needs it, and does not include it.
  includeForBuilder(S, {"llvm/MC/MCStreamer.h"}, S.Path, Changes);
  includeForBuilder(S, Made.Headers, S.Path, Changes);
}
