// Passport's one declaration, from which it makes both managers' passes.

#include "Porter/Write/Parts.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static std::string declareMembers(const Source &S, const PortPlan &Plan) {
  std::string Text = "static constexpr " + S.Prefix +
                     "StringLiteral Name = \"" + Plan.Pass.Argument + "\";\n";
  if (!Plan.Preserves.empty())
    Text += "using Preserves = passport::Analyses<" +
            llvm::join(Plan.Preserves, ", ") + ">;\n";
  if (Plan.isRequired(Plan.Pass))
    Text += "static constexpr bool Mandatory = true;\n";
  for (auto [Member, Names] :
       llvm::zip_equal(std::array{"Needs", "Sets", "Clears"}, Plan.Properties))
    if (!Names.empty())
      Text += std::string("static constexpr passport::Property ") + Member +
              "[] = {" + llvm::join(Names, ", ") + "};\n";
  return Text + "\n";
}

/// Removes the definition of the ID, and all that registers or makes the legacy
/// pass.
static void removeLegacyPass(const Source &S, const LegacyPass &P,
                             Rendering &Out) {
  std::string Initializer = ("initialize" + P.getName() + "Pass").str();
  auto IsID = [&](const DeclRefExpr &Use) {
    return P.owns(*Use.getDecl()) && nameOf(Use.getDecl()) == "ID";
  };
  for (const Decl *D : S.TopLevel) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    const auto *F = dyn_cast<FunctionDecl>(D);
    StringRef Name = nameOf(D);
    bool Registers =
        Name.starts_with(Initializer) ||
        (Variable && P.owns(*D) && Name == "ID") ||
        (Variable &&
         isLLVM(Variable->getType()->getAsCXXRecordDecl(), "RegisterPass") &&
         S.hasToken(S.spanOf(*D), P.getName()));
    bool IsInterface =
        (Variable && anyIn<DeclRefExpr>(Variable->getInit(), IsID)) ||
        (F && F->getReturnType()->isPointerType() && P.isMadeBy(*F));
    if (!Registers && !IsInterface)
      continue;
    Out.Edits.remove(withComments(S.Text, S.spanOf(*D)));
    if (!Registers)
      Out.Notes.push_back(Name.str() + " is gone with the legacy pass");
  }
}

void porter::renderDeclared(const PortPlan &Plan, Rendering &Out) {
  const Source &S = Out.S;
  const LegacyPass &P = Plan.Pass;
  rewriteClass(S, Plan, declareMembers(S, Plan), Out.Edits);
  removeLegacyPass(S, P, Out);

  for (const CallExpr *Call : P.Registrations) {
    Out.Edits.replace(S.spanOf(Call->getExprLoc()), "addPass");
    Span Name = S.spanOf(*Call->getArg(0));
    if (size_t Next = S.tokenAt(Name.End); S.token(Next) == ",")
      Name.End = S.Tokens[Next + 1].Begin;
    Out.Edits.replace(Name, "");
  }
  if (P.Registrations.empty())
    Out.Notes.push_back("add it to a pipeline with Registry::addPass<" +
                        P.getName().str() + ">");
  if (!S.knows("addLegacyPass"))
    Out.Includes.emplace_back("passport/MachinePass.h");
  if (Plan.Releases)
    Out.Includes.emplace_back("llvm/ADT/ScopeExit.h");

  PortedPass Made(P);
  Made.NewClass = S.spell(*P.Class);
  Out.add(std::move(Made), Plan, P);
}
