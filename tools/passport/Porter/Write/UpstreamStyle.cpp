// LLVM's own pattern: an Impl, a thin legacy wrapper, and a new-PM pass.

#include "Porter/Write/Parts.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static std::string nameLegacy(const Source &S, const LegacyPass &Face) {
  // Other files go on naming a shared pass, and an analysis's result.
  if (Face.IsAnalysis)
    return Face.Stem + "WrapperPass";
  return Face.IsShared ? Face.getName().str()
                       : nameClass(S, Face, "Legacy", "LegacyWrapper");
}

/// The legacy ID, which a base class is handed.
static bool isID(QualType Type) {
  return Type->isReferenceType() && Type->getPointeeType()->isCharType();
}

namespace {
/// What the new pass must be told, where the legacy one asks its manager.
struct Extra {
  std::string Parameter, Name, Initializer;
};

struct UpstreamWriter : Templates {
  std::string declareSettings() const;
  std::string declareLegacy(StringRef Moved) const;
  std::string writeConstructor(const CXXConstructorDecl &Ctor, StringRef Class,
                               ArrayRef<Extra> Extras,
                               std::string &Apart) const;
  std::string declareNew(const LegacyPass &Face, const PortedPass &Made,
                         std::string &Apart) const;
  std::vector<std::string> findHeaders() const;
  std::string addFace(const LegacyPass &Face, std::string Creator);
  std::string addAnalysis();

  Rendering &Out;
  /// For text that the wrappers copy from the class.
  Draft Copied;
  const LegacyPass &P = Plan.Pass;
};
} // namespace

std::string UpstreamWriter::declareSettings() const {
  std::string Text;
  for (const FieldDecl *Field : Plan.Settings)
    Text +=
        typeOf(S, *Field, Copied) +
        Copied.textOf(S.spanOf({Field->getLocation(), Field->getEndLoc()})) +
        ";\n";
  return Text;
}

std::string UpstreamWriter::declareLegacy(StringRef Moved) const {
  std::string Members = declareSettings(), Hooks;
  if (P.IsAnalysis) {
    Members = Plan.ImplName + " Impl;\n";
    Hooks = format("$0 &$1() { return Impl; }\n", Plan.ImplName, ResultGetter);
    if (P.findOverride("releaseMemory"))
      Hooks += "void releaseMemory() override { Impl.releaseMemory(); }\n";
    if (P.findOverride("print"))
      Hooks += expand("void print(@raw_ostream &OS, const @Module *M) const "
                      "override { Impl.print(OS, M); }\n");
  } else if (Plan.isKept()) {
    Members +=
        format("// One for all functions, as$3$0.\n$1 Impl$2;\n", Plan.WhyKept,
               Plan.ImplName, Members.empty() ? "" : expand("{%S}"),
               Plan.WhyKept.size() > 48 ? "\n// " : " ");
  }
  for (StringRef Name : ModuleHooks) {
    bool CallsBase = llvm::any_of(Plan.In.BaseCalls, [&](const CallExpr *Call) {
      return nameOf(Call->getDirectCallee()) == Name;
    });
    if (P.findOverride(Name))
      Hooks +=
          format("bool $0(@Module &M) override {\n$1return Impl.$0(M);\n}\n\n",
                 Name, CallsBase ? format("%uPass::$0(M);\n", Name) : "");
  }
  if (P.Run)
    Hooks += format("bool $0(%P) override;\n", P.Run->getName());
  return format("\nclass $0$1 : public $6 {\n$2$3public:\n$4\n\n$5};\n",
                nameLegacy(S, P), P.Class->isEffectivelyFinal() ? " final" : "",
                Members, Members.empty() ? "" : "\n", Moved.trim(), Hooks,
                expand(P.Run ? "%uPass" : "@ImmutablePass"));
}

/// A constructor of the new-PM class, which takes \p Extras first. If it uses
/// the file's own things, its definition is added to \p Apart.
std::string UpstreamWriter::writeConstructor(const CXXConstructorDecl &Ctor,
                                             StringRef Class,
                                             ArrayRef<Extra> Extras,
                                             std::string &Apart) const {
  auto TextOf = [&](SourceRange Range) {
    return Copied.textOf(S.spanOf(Range));
  };
  std::vector<std::string> Parameters, WithDefaults, Initializers;
  for (const Extra &Each : Extras) {
    Parameters.push_back(Each.Parameter);
    Initializers.push_back(Each.Initializer);
  }
  WithDefaults = Parameters;
  for (auto [Defined, Declared] :
       llvm::zip(Ctor.parameters(), Ctor.getFirstDecl()->parameters())) {
    if (isID(Defined->getType()))
      continue;
    Span Text = S.spanOf(Defined->getSourceRange());
    if (Defined == Declared && Declared->hasDefaultArg()) {
      size_t Value = S.tokenAt(S.spanOf(Declared->getDefaultArgRange()).Begin);
      Text.End = S.Tokens[Value - 2].End;
    }
    Parameters.push_back(Copied.textOf(Text));
    WithDefaults.push_back(Parameters.back());
    if (Declared->hasDefaultArg())
      WithDefaults.back() += " = " + TextOf(Declared->getDefaultArgRange());
  }

  ConstructorParts Both(Ctor, OfLegacy | OfNew, Plan.Settings),
      Own(Ctor, OfNew, Plan.Settings);
  for (const CXXCtorInitializer *Init : Both.Initializers) {
    Own.Code.push_back(Init->getInit());
    if (Init->isMemberInitializer()) {
      Initializers.push_back(TextOf(Init->getSourceRange()));
      continue;
    }
    // The base of a variant is the same class under the new manager.
    const auto *Call =
        cast<CXXConstructExpr>(Init->getInit()->IgnoreImplicit());
    std::vector<std::string> Arguments;
    for (const Extra &Each : Extras)
      Arguments.push_back(Each.Name);
    for (auto [Value, Parameter] :
         llvm::zip(Call->arguments(), Call->getConstructor()->parameters()))
      if (!isID(Parameter->getType()) && !isa<CXXDefaultArgExpr>(Value))
        Arguments.push_back(TextOf(Value->getSourceRange()));
    if (!Init->isDelegatingInitializer() && Call->getNumArgs() < 2)
      continue;

    Initializers = {(Class + "(" + llvm::join(Arguments, ", ") + ")").str()};
  }

  std::string Body;
  for (const Stmt *Each : Own.Statements)
    Body += Copied.textOf(S.spanOfStatement(*Each)) + "\n";
  bool IsLocal = false;
  for (const Stmt *Each : Own.Code)
    for (const auto *Use : nodesIn<DeclRefExpr>(Each))
      IsLocal |= Use->getDecl()->getDeclContext()->isFileContext() &&
                 S.has(*Use->getDecl());
  std::string Head = writeSignature(Class, WithDefaults),
              Rest = writeDefinition(Initializers, Body);
  if (!IsLocal)
    return Head + Rest;
  Apart += format("$0::$0($1)$2\n", Class, llvm::join(Parameters, ", "), Rest);
  return Head + ";\n";
}

std::string UpstreamWriter::declareNew(const LegacyPass &Face,
                                       const PortedPass &Made,
                                       std::string &Apart) const {
  std::string Private, Public;
  std::vector<Extra> Extras;
  if (Made.TakesTarget) {
    Private = expand("const @TargetMachine *Target;\n");
    Extras.push_back({expand("const @TargetMachine &TM"), "TM", "Target(&TM)"});
  }
  for (const Binding &B : Plan.Bindings)
    if (B.Is == Input::Configured) {
      Private += B.declare() + ";\n";
      Extras.push_back({B.declare(), B.Name, B.Name + "(" + B.Name + ")"});
    }
  Private += declareSettings();
  if (Plan.isKept())
    Private += "struct State;\nstd::shared_ptr<State> "
               "makeState();\nstd::shared_ptr<State> Impl = makeState();\n";

  // A variant's constructor delegates to its base's, if that takes anything.
  for (const CXXConstructorDecl *Ctor : P.Constructors)
    if (&Face != &P && Ctor->getNumParams() > 1)
      Private += "\n" + writeConstructor(*Ctor, Made.NewClass, Extras, Apart);
  for (const CXXConstructorDecl *Ctor : Face.Constructors)
    Public += writeConstructor(*Ctor, Made.NewClass, Extras, Apart);
  Public = Public == Made.NewClass + "() {}\n" ? "" : Public + "\n";

  Public += expand("@PreservedAnalyses run(%N);\n");
  for (StringRef Name : PropertyGetters)
    if (const CXXMethodDecl *Method = Plan.findMethod(Face, Name))
      Public += format("\n@MachineFunctionProperties $0() const $1\n", Name,
                       Copied.textOf(S.spanOf(*Method->getBody())));
  // Newer headers say by the base class whether optnone skips a pass.
  StringRef Mixin = "";
  if (S.readHeader("llvm/IR/PassManager.h").contains("RequiredPassInfoMixin"))
    Mixin = Plan.isRequired(Face) ? "Required" : "Optional";
  else if (Plan.isRequired(Face))
    Public += "\nstatic bool isRequired() { return true; }\n";
  return format("class $0 : public @$4PassInfoMixin<$0> {\n$1$2public:\n$3};\n",
                Made.NewClass, Private, Private.empty() ? "" : "\n", Public,
                Mixin);
}

/// What the new class needs, in a header of its own.
std::vector<std::string> UpstreamWriter::findHeaders() const {
  std::vector<std::string> Headers = {
      getManagerHeader(Plan.getNewUnit()).str()};
  for (const FieldDecl *Field : Plan.Settings) {
    QualType Type = Field->getType().getNonReferenceType();
    const Decl *Named = Type->getPointeeOrArrayElementType()->getAsTagDecl();
    if (const auto *Alias = Type->getAs<TypedefType>())
      Named = Alias->getDecl();
    if (Named) {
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
std::string UpstreamWriter::addFace(const LegacyPass &Face,
                                    std::string Creator) {
  PortedPass Made(Face);
  Made.NewClass = nameClass(S, Face, "Pass", "NewPMPass");
  Made.Creator = Face.hasOwnCreator() ? std::move(Creator) : "";
  Made.On = Plan.getNewUnit();
  for (const Binding &B : Plan.Bindings) {
    Made.TakesTarget |= B.Of.IsTarget && B.Is != Input::Configured &&
                        !IsMachine && !Plan.gathersMachineCode();
    if (B.Of.On == Unit::Module && B.Of.IsImmutable)
      Made.ModuleAnalyses.push_back(B.Of.New.substr(S.Prefix.size()));
    if (B.Is == Input::Configured)
      Made.ConfigGetters.push_back(B.Of.Getter);
  }
  if (Out.InTree)
    Made.NewClass = Out.InTree(Made);

  std::string Definition;
  std::string Declaration = declareNew(Face, Made, Definition);
  Definition +=
      writeNewRun(*this, Face, (Out.InTree ? S.Prefix : "") + Made.NewClass);
  size_t At = findEnd(S, Face.Class);
  for (const CallExpr *Call : Face.Registrations) {
    Span Callee = S.spanOf(*Call->getCallee());
    if (Callee.Begin < At)
      At = endOfLine(S.Text, S.spanOf(*Face.Class).End);
    if (!Made.TakesTarget && Made.ConfigGetters.empty())
      Out.Edits.insert(Callee.End - 1, ", " + Made.NewClass);
  }
  Made.Headers = findHeaders();
  if (Out.InTree && !P.IsShared)
    Made.Declaration = Declaration;
  else
    Out.Edits.insert(At, "\n" + Declaration);

  std::string Scope = S.spell(*Face.Class);
  Scope.resize(Scope.size() - Face.getName().size());
  Made.LegacyClass = Scope + nameLegacy(S, Face);
  Made.NewClass.insert(0, Out.InTree ? "" : Scope);
  Out.add(std::move(Made), Plan, Face);
  return "\n" + Definition;
}

/// The result is on the heap, as its class need not be one that can move.
std::string UpstreamWriter::addAnalysis() {
  PortedPass Made(P);
  Made.NewClass = nameClass(S, P, "Analysis", "NewPMAnalysis");
  Made.LegacyClass = nameLegacy(S, P);
  Made.Headers = findHeaders();
  std::string Result = format(
      P.isImmutable()
          ? "struct Result : std::unique_ptr<$0> {\nbool invalidate(Module &, "
            "const PreservedAnalyses &, ModuleAnalysisManager::Invalidator &) "
            "{\nreturn false;\n}\n};\n"
          : "using Result = std::unique_ptr<$0>;",
      Plan.ImplName);
  Out.Edits.insert(findEnd(S, P.Class),
                   format("\nclass $0 : public AnalysisInfoMixin<$0> {\n"
                          "friend AnalysisInfoMixin<$0>;\n"
                          "static AnalysisKey Key;\n\npublic:\n"
                          "$1\nResult run(%N);\n};\n",
                          Made.NewClass, Result));
  std::string Definition = writeAnalysisRun(*this, S.Prefix + Made.NewClass);
  Out.add(std::move(Made), Plan, P);
  return "\n" + Definition;
}

void porter::renderUpstream(const PortPlan &Plan, Rendering &Out) {
  const Source &S = Out.S;
  const LegacyPass &P = Plan.Pass;
  renameClass(P, Plan.ImplName, nameLegacy(S, P), Out);
  for (const LegacyPass &Variant : P.Variants)
    renameClass(Variant, "", nameLegacy(S, Variant), Out);
  // Before the text of the constructor is moved.
  std::string Creator = renameFunctions(P, nameLegacy(S, P), Out);

  UpstreamWriter W{{S, Plan}, Out, qualifyMembers(S, Plan, Out.Edits)};
  std::string Moved = rewriteClass(S, Plan, "", Out.Edits);
  Out.Edits.insert(endOfLine(S.Text, S.spanOf(*P.Class).End),
                   W.declareLegacy(Moved));

  std::string Definitions =
      P.Run ? "\n" + writeLegacyRun(W, nameLegacy(S, P)) : "";
  size_t At = P.Run ? findEnd(S, P.Run) : S.Text.size();
  if (const CXXMethodDecl *Usage = P.findOverride("getAnalysisUsage"))
    At = std::max(At, findEnd(S, Usage->getDefinition()));
  for (const LegacyPass &Face : P.getFaces()) {
    if (&Face != &P)
      Creator = renameFunctions(Face, nameLegacy(S, Face), Out);
    Definitions += P.IsAnalysis ? W.addAnalysis() : W.addFace(Face, Creator);
    At = std::max(At, findEnd(S, Face.Class));
  }
  Out.Edits.insert(At, Definitions);

  if (!Out.InTree || P.IsShared)
    Out.Includes.push_back(getManagerHeader(Plan.getNewUnit()).str());
  if (Plan.needsModule())
    Out.Includes.emplace_back("llvm/IR/Module.h");
  if (W.IsLoop && !W.StaysLoop)
    llvm::append_values(Out.Includes, "llvm/ADT/PostOrderIterator.h",
                        "llvm/Analysis/LoopInfo.h");
  if (Plan.gathersMachineCode())
    Out.Includes.push_back(compat::GathererHeader.str());
  if (StringRef(Definitions).contains("getFunction().") &&
      !S.knows("hasOptNone"))
    Out.Includes.emplace_back("llvm/IR/Function.h");
  for (const Claim &C :
       llvm::concat<const Claim>(Plan.Uses.Required, Plan.Uses.Preserved))
    if (!C.Of.Header.empty())
      Out.Includes.push_back(C.Of.Header);
}
