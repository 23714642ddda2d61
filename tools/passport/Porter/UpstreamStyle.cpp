// LLVM's own pattern: an Impl, a thin legacy wrapper, and a new-PM pass.

#include "Porter/ModuleHooks.h"
#include "Porter/Renames.h"
#include "Porter/RunMethods.h"
#include "absl/strings/substitute.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// The first of \p Names that is free, or that the old class gives up.
static std::string pickName(const Source &S, const LegacyPass &P,
                            ArrayRef<std::string> Names) {
  for (const std::string &Name : Names)
    if (Name == P.getName() || !S.knows(Name))
      return Name;
  return Names.back();
}

/// The line after \p D, and after any anonymous namespace that holds it.
static size_t findEnd(const Source &S, const Decl *D) {
  for (const DeclContext *Scope = D->getLexicalDeclContext();
       !Scope->isTranslationUnit(); Scope = Scope->getLexicalParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope);
        !Space || Space->isAnonymousNamespace())
      D = cast<Decl>(Scope);
  return endOfLine(S.Text, S.spanOf(*D).End);
}

namespace {
class UpstreamWriter {
public:
  UpstreamWriter(const Source &S, const PortPlan &Plan, NameFinder InTree,
                 Rendering &Out)
      : S(S), Plan(Plan), P(Plan.Pass), InTree(InTree), Out(Out),
        Copied(S.Text),
        ImplName(pickName(S, P, {P.Stem + "Impl", P.Stem + "PassImpl"})),
        LegacyName(pickLegacyName(P)), Runs{S, Plan, Impl, ImplName} {}

  void run();

private:
  std::string pickLegacyName(const LegacyPass &Of) const {
    return pickName(S, Of, {Of.Stem + "Legacy", Of.Stem + "LegacyWrapper"});
  }
  std::string declareSettings() const;
  std::string declareLegacy() const;
  std::string declareNew(const LegacyPass &Face, const PortedPass &Made,
                         std::string &Apart) const;
  std::string addFace(const LegacyPass &Face, StringRef Legacy,
                      std::string Creator);
  std::vector<std::string> findHeaders() const;

  const Source &S;
  const PortPlan &Plan;
  const LegacyPass &P;
  NameFinder InTree;
  Rendering &Out;
  /// For text that the wrappers copy from the class.
  Edits Copied;
  std::string ImplName, LegacyName;
  ImplClass Impl;
  RunWriter Runs;
};
} // namespace

std::string UpstreamWriter::declareSettings() const {
  std::string Text;
  for (const FieldDecl *Field : Plan.Ctors.Settings)
    Text += declareMember(S, *Field, Copied);
  return Text;
}

std::string UpstreamWriter::declareLegacy() const {
  std::string Members = declareSettings(), Hooks;
  if (Plan.isKept())
    Members += absl::Substitute(
        "// One for all functions, as $0.\n$1 Impl$2;\n", Plan.WhyKept,
        ImplName, Members.empty() ? "" : "{" + Runs.getSettings() + "}");
  bool IsMachine = P.On == Unit::MachineFunction;
  std::string Base =
      S.Prefix + (IsMachine ? "MachineFunctionPass" : "FunctionPass");
  for (const char *Name : {"doInitialization", "doFinalization"}) {
    bool CallsBase = llvm::any_of(Plan.In.BaseCalls, [&](const CallExpr *Call) {
      return nameOf(Call->getDirectCallee()) == Name;
    });
    if (P.findOverride(Name))
      Hooks += absl::Substitute(
          "bool $0($1Module &M) override {\n$2return Impl.$0(M);\n}\n\n", Name,
          S.Prefix, CallsBase ? Base + "::" + Name + "(M);\n" : "");
  }
  return absl::Substitute(
      "\nclass $0$1 : public $2 {\n$3$4public:\n$5\n\n$6bool $7($8) "
      "override;\n};\n",
      LegacyName, P.Class->isEffectivelyFinal() ? " final" : "", Base, Members,
      Members.empty() ? "" : "\n", StringRef(Impl.Removed).trim().str(), Hooks,
      P.findRun()->getNameAsString(), Runs.getUnitParameter());
}

std::string UpstreamWriter::declareNew(const LegacyPass &Face,
                                       const PortedPass &Made,
                                       std::string &Apart) const {
  std::string Private, Public;
  std::vector<Constructors::Extra> Extras;
  if (Made.TakesTarget) {
    Private = "const " + S.Prefix + "TargetMachine *Target;\n";
    Extras.push_back(
        {"const " + S.Prefix + "TargetMachine &TM", "TM", "Target(&TM)"});
  }
  for (const Binding &B : Impl.Bindings)
    if (B.Of.Is == Input::Configured) {
      Private += B.declareParameter() + ";\n";
      Extras.push_back(
          {B.declareParameter(), B.Name, B.Name + "(" + B.Name + ")"});
    }
  Private += declareSettings();
  if (Plan.isKept())
    Private += "struct State;\nstd::shared_ptr<State> "
               "makeState();\nstd::shared_ptr<State> Impl = makeState();\n";

  // A variant's constructor delegates to its base's, if that takes anything.
  bool IsVariant = &Face != &P;
  for (const CXXConstructorDecl *Ctor : findConstructors(P))
    if (IsVariant && Ctor->getNumParams() > 1)
      Private += "\n" + Plan.Ctors.renderNew(*Ctor, Made.NewClass, Extras,
                                             Copied, Apart);
  for (const CXXConstructorDecl *Ctor : findConstructors(Face))
    Public += Plan.Ctors.renderNew(*Ctor, Made.NewClass, Extras, Copied, Apart);
  Public = Public == Made.NewClass + "() {}\n" ? "" : Public + "\n";

  Public +=
      absl::Substitute("$0PreservedAnalyses run($1, $2);\n", S.Prefix,
                       Runs.getUnitParameter(), Runs.getManagerParameter());
  for (StringRef Name :
       {"getRequiredProperties", "getSetProperties", "getClearedProperties"})
    if (const CXXMethodDecl *Method = Runs.findMethod(Face, Name))
      Public += absl::Substitute(
          "\n$0MachineFunctionProperties $1() const $2\n", S.Prefix, Name.str(),
          Copied.apply(S.spanOf(Method->getBody()->getSourceRange())));
  if (Runs.isRequired(Face))
    Public += "\nstatic bool isRequired() { return true; }\n";
  return absl::Substitute(
      "class $0 : public $1PassInfoMixin<$0> {\n$2$3public:\n$4};\n",
      Made.NewClass, S.Prefix, Private, Private.empty() ? "" : "\n", Public);
}

/// What the new class needs, in a header of its own.
std::vector<std::string> UpstreamWriter::findHeaders() const {
  std::vector<std::string> Headers = {P.On == Unit::MachineFunction
                                          ? "llvm/CodeGen/MachinePassManager.h"
                                          : "llvm/IR/PassManager.h"};
  for (const FieldDecl *Field : Plan.Ctors.Settings) {
    QualType Type = Field->getType().getNonReferenceType();
    if (const TagDecl *Named =
            Type->getPointeeOrArrayElementType()->getAsTagDecl()) {
      StringRef Path = S.fileOf(*Named);
      if (size_t At = Path.rfind("/llvm/");
          At != StringRef::npos && !S.has(*Named) &&
          !Path.contains("/lib/Target/") &&
          !Path.substr(At).starts_with("/llvm/lib/"))
        Headers.push_back(Path.substr(At + 1).str());
    }
  }
  return Headers;
}

/// Returns the definition of its run method.
std::string UpstreamWriter::addFace(const LegacyPass &Face, StringRef Legacy,
                                    std::string Creator) {
  PortedPass Made;
  Made.Argument = Face.Argument;
  Made.On = P.On;
  Made.NewClass =
      pickName(S, Face, {Face.Stem + "Pass", Face.Stem + "NewPMPass"});

  for (const Binding &B : Impl.Bindings) {
    Made.TakesTarget |= B.Of.Of.IsTarget && P.On == Unit::Function;
    Made.NeedsProfile |= B.Of.Of.Getter == "getPSI";
    if (B.Of.Is == Input::Configured)
      Made.ConfigGetters.push_back(B.Of.Of.Getter);
  }
  Made.NeedsArguments =
      llvm::none_of(findConstructors(Face),
                    std::mem_fn(&CXXConstructorDecl::isDefaultConstructor));
  Made.Creator = std::move(Creator);
  Made.OldClass = Face.getName();
  if (InTree)
    Made.NewClass = InTree(Made);

  std::string Definition;
  std::string Declaration = declareNew(Face, Made, Definition);
  Definition += Runs.writeNew(Face, (InTree ? S.Prefix : "") + Made.NewClass);
  size_t At = findEnd(S, Face.Class);
  for (const CallExpr *Call : findRegistrations(S, Face)) {
    Span Callee = S.spanOf(Call->getCallee()->getSourceRange());
    if (Callee.Begin < At)
      At = endOfLine(S.Text, S.spanOf(*Face.Class).End);
    if (!Made.TakesTarget && Made.ConfigGetters.empty())
      Out.Changes.insert(Callee.End - 1, ", " + Made.NewClass);
  }
  if (InTree) {
    Made.Declaration = Declaration;
    Made.Headers = findHeaders();
  } else {
    Out.Changes.insert(At, "\n" + Declaration);
  }

  Made.OldClass = S.spell(*Face.Class);
  std::string Scope =
      StringRef(Made.OldClass).drop_back(Face.getName().size()).str();
  Made.LegacyClass = Scope + Legacy.str();
  Made.NewClass.insert(0, InTree ? "" : Scope);
  if (Runs.isRequired(Face) && !Plan.In.SkipCalls.empty())
    Out.Notes.push_back(
        Made.NewClass +
        " has work to do for a skipped function, so it tests optnone itself, "
        "and -opt-bisect-limit does not skip it");
  Out.Passes.push_back(std::move(Made));
  return Definition;
}

void UpstreamWriter::run() {
  renameClass(S, P, ImplName, LegacyName, Out.Changes);
  for (const LegacyPass &Variant : P.Variants)
    renameClass(S, Variant, "", pickLegacyName(Variant), Out.Changes);
  // Before the text of the constructor is moved.
  std::string Creator = renameFunctions(S, P, LegacyName, bool(InTree), Out);

  Copied = Out.Changes;
  qualifyMembers(S, P, S.spanOf(*P.Class), ImplName, Copied);
  Impl = rewriteClass(S, Plan, Style::Upstream, ImplName, "", Out.Changes);
  Out.Changes.insert(endOfLine(S.Text, S.spanOf(*P.Class).End),
                     declareLegacy());

  std::string Definitions = "\n" + Runs.writeLegacy(LegacyName);
  size_t At = std::max(findEnd(S, P.Class), findEnd(S, P.findRun()));
  if (const CXXMethodDecl *Usage = P.findOverride("getAnalysisUsage"))
    At = std::max(At, findEnd(S, Usage->getDefinition()));
  if (P.Variants.empty())
    Definitions += "\n" + addFace(P, LegacyName, Creator);
  for (const LegacyPass &Variant : P.Variants) {
    std::string Legacy = pickLegacyName(Variant);
    Definitions +=
        "\n" + addFace(Variant, Legacy,
                       renameFunctions(S, Variant, Legacy, bool(InTree), Out));
    At = std::max(At, findEnd(S, Variant.Class));
  }
  Out.Changes.insert(At, Definitions);

  if (!InTree)
    Out.Includes.push_back(findHeaders().front());
  if (StringRef(Definitions).contains("getFunction().") &&
      !S.knows("hasOptNone"))
    Out.Includes.emplace_back("llvm/IR/Function.h");
  if (llvm::any_of(Impl.Bindings,
                   [](const Binding &B) { return B.Of.Of.IsTarget; }))
    Out.Includes.emplace_back("llvm/Target/TargetMachine.h");
  for (const Claim &C :
       llvm::concat<const Claim>(Plan.Uses.Required, Plan.Uses.Preserved))
    if (!C.Of.Header.empty())
      Out.Includes.push_back(C.Of.Header);
}

Error porter::renderUpstream(const Source &S, const PortPlan &Plan,
                             NameFinder InTree, Rendering &Out) {
  const LegacyPass &P = Plan.Pass;
  if (Error E = checkModuleHooks(S, P))
    return E;
  for (const CXXConstructorDecl *Ctor : findConstructors(P))
    if (Plan.isKept() && !Plan.Ctors.Settings.empty() &&
        !Plan.Ctors.getStatements(*Ctor, Constructors::New).empty())
      return S.refuse(Ctor->getLocation(), "constructor",
                      "its constructor's body sets members, and " +
                          Plan.WhyKept,
                      "set them in the constructor's initializer list");
  UpstreamWriter(S, Plan, InTree, Out).run();
  return Error::success();
}
