#include "Porter/CurrentFunction.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

namespace {
/// Follows a function, or a part of one, back to the parameter of run.
struct Tracer {
  bool trace(const Expr *E);
  bool traceVariable(const ValueDecl &D);

  const Source &S;
  const LegacyPass &P;
  llvm::SmallPtrSet<const ValueDecl *, 8> Seen;
};
} // namespace

bool Tracer::traceVariable(const ValueDecl &D) {
  if (&D == P.findRun()->getParamDecl(0) || !Seen.insert(&D).second)
    return true;

  std::vector<const Expr *> Values;
  const auto *Parameter = dyn_cast<ParmVarDecl>(&D);
  if (const auto *Local = dyn_cast<VarDecl>(&D);
      Local && !Parameter && Local->hasInit())
    Values.push_back(Local->getInit());
  for (const FunctionDecl *F : S.Functions) {
    forEach<BinaryOperator>(F->getBody(), [&](const BinaryOperator &Set) {
      if (Set.isAssignmentOp() && referent(Set.getLHS()) == &D)
        Values.push_back(Set.getRHS());
    });
    forEach<CallExpr>(
        Parameter ? F->getBody() : nullptr, [&](const CallExpr &Call) {
          const FunctionDecl *Callee = Call.getDirectCallee();
          if (Callee && Callee->getDefinition() == D.getDeclContext())
            Values.push_back(Call.getArg(Parameter->getFunctionScopeIndex() +
                                         isa<CXXOperatorCallExpr>(Call)));
        });
  }
  return !Values.empty() &&
         llvm::all_of(Values, [&](const Expr *Value) { return trace(Value); });
}

bool Tracer::trace(const Expr *E) {
  E = E->IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
  if (isa<CXXNullPtrLiteralExpr>(E))
    return true;
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return trace(Unary->getSubExpr());
  // A pass sees the blocks and instructions of its own function only.
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E))
    return llvm::is_contained({"getFunction", "getParent"},
                              nameOf(Call->getMethodDecl())) &&
           llvm::is_contained({"MachineFunction", "BasicBlock", "Instruction"},
                              nameOf(Call->getMethodDecl()->getParent()));
  const ValueDecl *Variable = referent(E);
  return Variable && traceVariable(*Variable);
}

bool porter::isCurrentFunction(const Source &S, const LegacyPass &P,
                               const Expr &E) {
  return Tracer{S, P, {}}.trace(&E);
}
