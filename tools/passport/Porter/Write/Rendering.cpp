#include "Porter/Write/Parts.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

PortedPass::PortedPass(const LegacyPass &Face)
    : Argument(Face.Argument), On(Face.On), Is(Face.Is),
      IsRegistered(Face.IsRegistered), OldClass(Face.getName()),
      NeedsArguments(llvm::none_of(
          Face.Constructors,
          std::mem_fn(&CXXConstructorDecl::isDefaultConstructor))) {}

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
    if (Plan.Pass.Is == Role::Plain)
      (Plan.isDeclared() ? renderDeclared : renderUpstream)(Plan, Out);
    else
      (Plan.Pass.Is == Role::Selector ? renderSelector : renderPrinter)(Plan,
                                                                        Out);
    if (llvm::any_of(Plan.Bindings,
                     [](const Binding &B) { return B.Of.IsTarget; }))
      Out.Includes.emplace_back("llvm/Target/TargetMachine.h");
  }
  Changes.edit(S.Path, Out.Edits);
  for (const std::string &Header : Out.Includes)
    Changes.include(S.Path, Header);
  return std::move(Out);
}
