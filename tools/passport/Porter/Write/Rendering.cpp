#include "Porter/Write/Parts.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// Nothing, unless a backend's TargetMachine has all that \p Ctor takes.
static std::string findOwnArguments(const CXXConstructorDecl &Ctor) {
  std::vector<StringRef> Arguments;
  bool IsOfBackend = false;
  for (const ParmVarDecl *Each : Ctor.parameters()) {
    QualType Type = Each->getType();
    StringRef Class = nameOf(Type->getPointeeCXXRecordDecl());
    if (Class.consume_back("TargetMachine"))
      Arguments.emplace_back(Type->isPointerType() ? "this" : "*this");
    else if (isLLVM(Type->getAsTagDecl(), "CodeGenOptLevel"))
      Arguments.emplace_back("getOptLevel()");
    else
      return "";
    IsOfBackend |= !Class.empty();
  }
  return IsOfBackend ? llvm::join(Arguments, ", ") : "";
}

PortedPass::PortedPass(const LegacyPass &Face)
    : Argument(Face.Argument), On(Face.On), Is(Face.Is),
      IsRegistered(Face.IsRegistered), IsAnalysis(Face.IsAnalysis),
      IsShared(Face.IsShared), OldClass(Face.getName()),
      NeedsArguments(llvm::none_of(
          Face.Constructors,
          std::mem_fn(&CXXConstructorDecl::isDefaultConstructor))) {
  if (NeedsArguments && Face.Constructors.size() == 1)
    OwnArguments = findOwnArguments(*Face.Constructors.front());
}

StringRef porter::getManagerHeader(Unit On) {
  return On == Unit::MachineFunction ? "llvm/CodeGen/MachinePassManager.h"
         : On == Unit::Loop ? "llvm/Transforms/Scalar/LoopPassManager.h"
                            : "llvm/IR/PassManager.h";
}

/// The lines of each conditional that is open at \p At.
static std::vector<std::string> findConditions(const Source &S, size_t At) {
  std::vector<std::string> Open;
  for (size_t I : S.find({"#"})) {
    size_t Begin = S.Tokens[I].Begin;
    if (Begin > At)
      break;
    StringRef Word = S.token(I + 1);
    StringRef Line = S.Text.slice(Begin, endOfLine(S.Text, Begin));
    if (llvm::is_contained({"if", "ifdef", "ifndef"}, Word))
      Open.emplace_back(Line);
    else if (!Open.empty() && Word == "endif")
      Open.pop_back();
    else if (!Open.empty() && llvm::is_contained({"else", "elif"}, Word))
      Open.back() += Line;
  }
  return Open;
}

size_t porter::findEnd(const Source &S, const Decl *D) {
  for (const DeclContext *Scope = D->getLexicalDeclContext();
       !Scope->isTranslationUnit(); Scope = Scope->getLexicalParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope);
        !Space || Space->isAnonymousNamespace())
      D = cast<Decl>(Scope);
  return endOfLine(S.Text, S.spanOf(*D).End);
}

void Rendering::add(PortedPass Made, const PortPlan &Plan,
                    const LegacyPass &Face) {
  Made.OldClass = S.spell(*Face.Class);
  if (!Face.IsShared && S.has(*Face.Class))
    Made.Conditions = findConditions(S, S.spanOf(*Face.Class).Begin);
  if (Plan.isRequired(Face) && !Plan.In.Skips.empty())
    Notes.push_back(
        Made.NewClass +
        " has work to do for a skipped function, so it tests optnone itself, "
        "and -opt-bisect-limit does not skip it");
  Passes.push_back(std::move(Made));
}

PortedSource porter::writePort(const Source &S, ArrayRef<PortPlan> Plans,
                               NameFinder InTree, ChangeSet &Changes) {
  Rendering Out{{}, S, InTree, Draft(S.Text), {}, Changes.Notes};
  for (const PortPlan &Plan : Plans) {
    llvm::append_range(Out.Notes, Plan.Notes);
    switch (Plan.Pass.Is) {
    case Role::Plain:
      (Plan.isDeclared() ? renderDeclared : renderUpstream)(Plan, Out);
      break;
    case Role::Selector:
      renderSelector(Plan, Out);
      break;
    case Role::Printer:
      renderPrinter(Plan, Out);
      break;
    case Role::Derived:
      renderDerived(Plan, Out);
      break;
    case Role::Thunks:
      renderThunks(Plan, Out);
      break;
    }
    if (llvm::any_of(Plan.Bindings,
                     [](const Binding &B) { return B.Of.IsTarget; }))
      Out.Includes.emplace_back("llvm/Target/TargetMachine.h");
  }
  Changes.edit(S.Path, Out.Edits);
  for (const std::string &Header : Out.Includes)
    Changes.include(S.Path, Header);
  return std::move(Out);
}
