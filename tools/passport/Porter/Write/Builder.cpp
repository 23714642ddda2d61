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

static std::string enclose(StringRef Body) {
  return Body.empty() ? "{}" : "{\n" + Body.str() + "\n}";
}

namespace {
struct BuilderWriter {
  void add(StringRef Type, StringRef Name, StringRef Parameters,
           StringRef Body);
  void addMethod(const CXXMethodDecl &Method);
  void addPrinter();

  const Source &S;
  const PassConfig &Config;
  const TwinMap &Twins;
  Builder Made{};
  HookWriter Hooks{S, Config, Twins, Made};
  std::string Class = StringRef(Config.getMachine().getName())
                          .rsplit("TargetMachine")
                          .first.str() +
                      "CodeGenPassBuilder";
  std::string Declarations{}, Definitions{};
  /// The errors for hooks that a builder would never call.
  std::string Unusable{};
};
} // namespace

void BuilderWriter::add(StringRef Type, StringRef Name, StringRef Parameters,
                        StringRef Body) {
  std::string Rest = (Name + "(" + Parameters + ") const").str();
  Declarations += Type.str() + " " + Rest + ";\n";
  Definitions += absl::Substitute("\n$0 $1::$2 $3\n", Type.str(), Class, Rest,
                                  enclose(Body));
}

void BuilderWriter::addMethod(const CXXMethodDecl &Method) {
  StringRef Name = nameOf(&Method);
  const auto *Body = cast<CompoundStmt>(Method.getBody());
  if (Hooks.givesMachine(Method))
    return;
  if (!Method.size_overridden_methods()) {
    if (Hooks.isOfBuilder(Name))
      Unusable += Hooks.writeGap(Method.getLocation(), Name,
                                 "a builder would take the helper " + Name +
                                     " for a hook");
    std::vector<StringRef> Parameters;
    if (HookWriter::addsPasses(Method))
      Parameters.emplace_back(HookParameter);
    for (const ParmVarDecl *Each : Method.parameters())
      Parameters.push_back(S.textOf(S.spanOf(Each->getSourceRange())));
    return add(S.spell(Method.getReturnType()), Name,
               llvm::join(Parameters, ", "), Hooks.writeBody(Method));
  }
  // These are how a target says that it keeps its virtual registers.
  if (Name == "createTargetRegisterAllocator" && Body->size() == 1 &&
      anyIn<CXXNullPtrLiteralExpr>(Body) && !anyIn<CallExpr>(Body))
    return;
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

Builder porter::writeBuilder(const Source &S, const PassConfig &Config,
                             const TwinMap &Twins, ChangeSet &Changes) {
  BuilderWriter W{S, Config, Twins};
  std::string Setup = W.Hooks.writeBody(*Config.Constructor);
  size_t At = findEnd(S, Config.Creator);
  for (const CXXMethodDecl *Method : Config.Methods)
    W.addMethod(*Method);
  for (const FunctionDecl *F : S.Functions)
    if (F->getDeclContext() == Config.Class)
      At = std::max(At, findEnd(S, F));
  W.addPrinter();

  Draft E(S.Text);
  E.insert(At, absl::Substitute(
                   Form, W.Class, Config.getMachine().getNameAsString(),
                   Config.Constructor->getParamDecl(0)->getNameAsString(),
                   enclose(Setup + W.Unusable), W.Declarations, W.Definitions,
                   BuildParameters.str()));
  Changes.edit(S.Path, E);
  StringRef Included = S.readHeader(BuilderHeader);
  // The builder's header needs it, and does not include it.
  W.Made.Headers.emplace("llvm/MC/MCStreamer.h");
  Changes.include(S.Path, BuilderHeader);
  for (const std::string &Header : W.Made.Headers)
    if (!Included.contains('"' + Header + '"'))
      Changes.include(S.Path, Header);
  return std::move(W.Made);
}
