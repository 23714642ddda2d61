#include "Porter/Write/Parts.h"
#include "Support/Assert.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static void rewriteSite(const Source &S, const Binding &B,
                        const Input::Site &At, Draft &E) {
  std::string Value = (B.IsPointer ? "*" : "") + B.Name;
  if (B.isCalled())
    Value += "(" + (At.Subject ? E.textOf(S.spanOf(*At.Subject)) : "") + ")";
  if (!At.Cast.empty()) {
    Value = "static_cast<const " + At.Cast + " &>(" + Value + ")";
    return E.replace(At.Text, At.IsMutable ? "const_cast<" + At.Cast + " &>(" +
                                                 Value + ")"
                                           : Value);
  }
  const Stmt *User = S.parentOf(*At.Node);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User);
      Member && Member->getOperatorLoc().isValid())
    return E.replace(
        S.spanOf({Member->getBeginLoc(), Member->getOperatorLoc()}),
        B.IsPointer ? B.Name + "->" : Value + ".");
  if (At.WantsPointer)
    Value = B.IsPointer ? B.Name : "&" + Value;
  else if (B.IsPointer && isa_and_nonnull<CXXOperatorCallExpr>(User))
    Value = "(" + Value + ")";
  E.replace(At.Text, Value);
}

static void rewritePassArgument(const Source &S, const PortPlan &Plan,
                                const PassArgument &Use, Draft &E) {
  auto NameOf = [&](Input::Kind Is) {
    auto Found = llvm::find_if(Plan.Bindings,
                               [&](const Binding &B) { return B.Is == Is; });
    PASSPORT_ASSERT(Found != Plan.Bindings.end() && "the plan binds it");
    return Found->Name;
  };
  Span Argument = S.spanOf(*Use.Argument), Call = S.spanOf(*Use.Call);
  if (Plan.isDeclared())
    return E.replace(Argument, "nullptr");
  std::string Pass = NameOf(Input::ThePass);
  E.replace(Argument, (isa<CXXThisExpr>(Use.Argument) ? "" : "*") + Pass);
  if (!Use.TakesManager)
    return;
  std::string Choice = Pass + " ? " + E.textOf(Call) + " : ";
  E.replace(Argument, "*" + NameOf(Input::TheManager));
  Choice += E.textOf(Call);
  const Stmt *User = S.parentOf(*Use.Call);
  const auto *Set = dyn_cast_or_null<BinaryOperator>(User);
  bool IsOperand =
      isa_and_nonnull<Expr>(User) && !(Set && Set->isAssignmentOp());
  E.replace(Call, IsOperand ? "(" + Choice + ")" : Choice);
}

void porter::rewriteSites(const Source &S, const PortPlan &Plan, Draft &E) {
  for (const Stmt *Declaration : Plan.In.Dropped)
    E.remove(S.spanOfStatement(*Declaration));
  for (const Stmt *Part : Plan.In.Assertions) {
    while (S.macroOf(*S.parentOf(*Part)) == "assert")
      Part = S.parentOf(*Part);
    E.remove(S.spanOfStatement(*Part));
  }
  for (Span Argument : Plan.In.ModuleArguments)
    E.replace(Argument, "");
  for (const Binding &B : Plan.Bindings)
    if (B.OldMember && !B.ToConstructor)
      E.replace(S.spanOfStatement(*B.Store),
                "this->" + B.Name + " = " + B.Name + ";");
    else if (B.Store)
      E.remove(S.spanOfStatement(*B.Store));
    else
      for (const Input::Site &At : B.Sites)
        rewriteSite(S, B, At, E);

  if (Plan.Guard)
    E.remove(*Plan.Guard);
  else if (Plan.isDeclared())
    for (const Input::Site &At : Plan.In.Skips) {
      StringRef Function = S.textOf(*cast<CallExpr>(At.Node)->getArg(0));
      bool IsPointer = Function.consume_front("*");
      E.replace(At.Text,
                Function.str() + (IsPointer ? "->" : ".") + "hasOptNone()");
    }
  for (const PassArgument &Use : Plan.In.PassArguments)
    rewritePassArgument(S, Plan, Use, E);
  for (const Expr *This : Plan.In.UnreadArguments)
    E.replace(S.spanOf(*This), "nullptr");
  for (const CallExpr *Call : Plan.In.BaseCalls)
    if (isa<CompoundStmt>(S.parentOf(*Call)))
      E.remove(S.spanOfStatement(*Call));
    else
      E.replace(S.spanOf(*Call), "false");
  for (const CallExpr *Call : Plan.In.DumpCalls)
    E.replace(S.spanOf(*Call), "print(" + S.Prefix + "dbgs(), nullptr)");
}
