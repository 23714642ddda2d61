// Whatever a hook does with its TargetPassConfig is either rewritten, or has
// its whole statement replaced by an error. So nothing is left out in silence.

#include "Compat/CommonPasses.h"
#include "Porter/Write/Builder.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

HookWriter::HookWriter(const Source &S, const PassConfig &Config,
                       const TwinMap &Twins, Builder &Made)
    : S(S), Config(Config), Twins(Twins), Made(Made),
      Header(S.readHeader(BuilderHeader)), E(S.Text) {}

StringRef HookWriter::rename(StringRef Name) {
  StringRef New = compat::lookUp(compat::BuilderNames, Name);
  return New.empty() ? Name : New;
}

std::string HookWriter::rename(const CXXMethodDecl &Method) {
  StringRef Name = nameOf(&Method);
  return makesPass(Method) && Name.consume_front("create") ? "add" + Name.str()
                                                           : rename(Name).str();
}

StringRef HookWriter::findResult(StringRef Name) const {
  for (StringRef Type : {"void", "Error"})
    if (!Header.find({Type, rename(Name), "(", "PassManagerWrapper", "&"})
             .empty())
      return Type;
  return "";
}

bool HookWriter::isOfBuilder(StringRef Name) const {
  return !Header.find({Name, "("}).empty();
}

bool HookWriter::givesMachine(const CXXMethodDecl &Method) const {
  if (!Method.getReturnType()->isReferenceType() ||
      Method.getReturnType()->getPointeeCXXRecordDecl() != &Config.getMachine())
    return false;
  std::vector<const CallExpr *> Calls = nodesIn<CallExpr>(Method.getBody());
  return nameOf(&Method) == "getTM" ||
         (Calls.size() == 1 && nameOf(Calls[0]->getDirectCallee()) == "getTM");
}

bool HookWriter::addsPasses(const CXXMethodDecl &Method) {
  return makesPass(Method) ||
         (!Method.isConst() && (Method.getReturnType()->isVoidType() ||
                                Method.getReturnType()->isBooleanType()));
}

std::string HookWriter::writeGap(SourceLocation At, StringRef What,
                                 const Twine &Reason, StringRef Key) {
  Made.Gaps.push_back(
      {{"pipeline", S.placeOf(At), Reason.str(),
        "write that part of the builder by hand, in place of its error"},
       Key.str()});
  return ("reportFatalUsageError(\"" + What + GapMark + "\");").str();
}

static bool isCallOf(const Stmt *Node, StringRef Name) {
  const auto *Value = dyn_cast<Expr>(withoutBraces(Node));
  const auto *Call =
      Value ? dyn_cast<CallExpr>(Value->IgnoreImplicit()) : nullptr;
  return Call && nameOf(Call->getDirectCallee()) == Name;
}

/// Whether \p Parent holds \p Child as a statement, and not for its value.
static bool holdsAsStatement(const Stmt &Parent, const Stmt &Child) {
  auto Is = [&](const Stmt *Branch) {
    const auto *Value = dyn_cast_or_null<Expr>(Branch);
    return (Value ? Value->IgnoreImplicit() : Branch) == &Child;
  };
  if (const auto *If = dyn_cast<IfStmt>(&Parent))
    return Is(If->getThen()) || Is(If->getElse());
  return isa<CompoundStmt, SwitchCase>(Parent);
}

/// The statement that does nothing but \p Call; or null if its value is used.
/// The new manager verifies after each pass or none, so printAndVerify is no
/// use of it.
const Stmt *HookWriter::findStatement(const Expr &Call) const {
  const Stmt *Parent = S.parentOf(Call);
  if (holdsAsStatement(*Parent, Call))
    return &Call;
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Parent))
    return Cast->getType()->isVoidType() ? findStatement(*Cast) : nullptr;
  const auto *If = dyn_cast<IfStmt>(Parent);
  return If && !If->getElse() && isCallOf(If->getThen(), "printAndVerify")
             ? If
             : nullptr;
}

bool HookWriter::isLast(const Stmt &Statement) const {
  const Stmt *Last = cast<CompoundStmt>(Current->getBody())->body_back();
  return S.spanOf(*Last).Begin == S.spanOf(Statement).Begin;
}

void HookWriter::replace(const Stmt &Old, ArrayRef<std::string> New) {
  if (llvm::is_contained(LeftOut, &Old))
    return;
  std::string Text = llvm::join(New, "\n");
  bool IsInBlock = isa<CompoundStmt>(S.parentOf(Old));
  if (New.empty() && IsInBlock)
    return E.remove(S.spanOfStatement(Old));
  bool IsOne = New.size() == 1 && !StringRef(Text).starts_with("if ");
  E.replace(S.spanOfStatement(Old),
            IsOne || IsInBlock ? Text : "{\n" + Text + "\n}");
}

void HookWriter::leaveOut(const Stmt &Part, StringRef What) {
  const Stmt *Whole = &Part;
  while (!holdsAsStatement(*S.parentOf(*Whole), *Whole))
    Whole = S.parentOf(*Whole);
  replace(*Whole, writeGap(Part.getBeginLoc(), What,
                           "a builder has nothing for this use of " + What));
  LeftOut.push_back(Whole);
}

void HookWriter::rewriteHookCall(const CXXMemberCallExpr &Call) {
  const CXXMethodDecl &Callee = *Call.getMethodDecl();
  StringRef Name = nameOf(&Callee);
  bool IsOfBase = cast<MemberExpr>(Call.getCallee())->hasQualifier() &&
                  Callee.getParent() != Config.Class;
  bool IsHelper =
      Callee.getParent() == Config.Class && !Callee.size_overridden_methods();
  std::string Arguments = "PMW";
  for (const Expr *Value : Call.arguments())
    if (!isa<CXXDefaultArgExpr>(Value))
      Arguments += ", " + copyArgument(*Value);
  std::string New =
      (IsOfBase ? "Base::" : "") + rename(Callee) + "(" + Arguments + ")";
  if (IsHelper || makesPass(Callee))
    return E.replace(S.spanOf(Call), New);

  StringRef Result = findResult(Name), Own = findResult(nameOf(Current));
  const Stmt *Whole = findStatement(Call);
  if (isa<ReturnStmt>(S.parentOf(Call)) && Result == Own && !Own.empty())
    return E.replace(S.spanOf(Call), New);
  // The legacy one does nothing, and the builder's gives an error.
  if (Whole && IsOfBase && Name == "addInstSelector")
    return replace(*Whole, {});
  if (Whole && Result == "void")
    return replace(*Whole, New + ";");
  if (!Whole || Result.empty() || Own != "Error")
    return leaveOut(Call, Name);
  replace(*Whole, isLast(*Whole) ? "return " + New + ";"
                                 : "if (Error E = " + New + ")\nreturn E;");
}

void HookWriter::rewriteCall(const CXXMemberCallExpr &Call) {
  const CXXMethodDecl &Callee = *Call.getMethodDecl();
  StringRef Name = nameOf(&Callee);
  bool IsOwn = Callee.getParent() == Config.Class;
  if (givesMachine(Callee))
    return E.replace(S.spanOf(Call), Machine);
  if (StringRef Query = compat::lookUp(compat::ConfigQueries, Name);
      !IsOwn && !Query.empty())
    return E.replace(S.spanOf(Call), Query);
  if (IsOwn ? !addsPasses(Callee)
            : llvm::is_contained(
                  {"getOptLevel", "getTM", "isGlobalISelAbortEnabled"}, Name))
    return;
  if (IsOwn || Callee.isVirtual())
    return rewriteHookCall(Call);

  const Stmt *Whole = findStatement(Call);
  if (Whole && takesPasses(Callee) &&
      (Name != "addPass" || !isa<CXXConstructorDecl>(Current)))
    return replace(*Whole,
                   writePassCall(Name, {Call.arg_begin(), Call.arg_end()}));
  if (Whole && Name == "printAndVerify")
    return replace(*Whole, {});
  // A builder's settings are fixed once it is made, and its order of the call
  // graph is another.
  if (!Whole || !isa<CXXConstructorDecl>(Current) || Call.getNumArgs() != 1 ||
      Name.ends_with("SCCOrder") || !Name.consume_front("set"))
    return leaveOut(Call, nameOf(&Callee));
  replace(*Whole,
          "Opt." + Name.str() + " = " + copyArgument(*Call.getArg(0)) + ";");
}

void HookWriter::rewriteField(const MemberExpr &Use) {
  StringRef Name = nameOf(Use.getMemberDecl());
  if (Name.ends_with("SCCOrder"))
    return leaveOut(Use, Name);
  if (Name != "TM")
    return E.replace(S.spanOf(Use), "Opt." + Name.str());
  const Stmt *User = S.parentOf(Use);
  if (const auto *Member = dyn_cast<MemberExpr>(User))
    return E.replace(
        S.spanOf({Member->getBeginLoc(), Member->getOperatorLoc()}),
        Machine + ".");
  const auto *Star = dyn_cast<UnaryOperator>(User);
  if (Star && Star->getOpcode() == UO_Deref)
    return E.replace(S.spanOf(*Star), Machine);
  E.replace(S.spanOf(Use), "&" + Machine);
}

/// A pass outlives the builder that made it, as it does not a TargetPassConfig.
void HookWriter::rewriteCapture(const LambdaExpr &Lambda) {
  const LambdaCapture *This = llvm::find_if(
      Lambda.captures(), std::mem_fn(&LambdaCapture::capturesThis));
  if (This == Lambda.capture_end())
    return;
  for (const auto *Use : nodesIn<CXXThisExpr>(Lambda.getBody())) {
    const auto *Member = dyn_cast<MemberExpr>(S.parentOf(*Use));
    const ValueDecl *Named = Member ? Member->getMemberDecl() : nullptr;
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Named);
    if (Machine != "TM" ||
        !(nameOf(Named) == "TM" || (Method && givesMachine(*Method))))
      return leaveOut(Lambda, "a lambda that holds the pass configuration");
  }
  if (This->isExplicit())
    E.replace(S.spanOf(This->getLocation()), "&TM = TM");
  else
    E.insert(S.spanOf(Lambda.getIntroducerRange()).End - 1, ", &TM = TM");
}

void HookWriter::rewriteReturn(const ReturnStmt &Return) {
  if (makesPass(*Current)) {
    std::vector<std::string> Lines =
        writePassCall("addPass", {Return.getRetValue()});
    if (!isLast(Return))
      Lines.emplace_back("return;");
    return replace(Return, Lines);
  }
  StringRef Name = nameOf(Current), Result = findResult(Name);
  const Expr *Value =
      Return.getRetValue() ? Return.getRetValue()->IgnoreImplicit() : nullptr;
  const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(Value);
  if (!Current->size_overridden_methods() ||
      (Call && isOwnCall(*Call) && Call->getMethodDecl()->isVirtual()))
    return;
  const auto *Literal = dyn_cast_or_null<CXXBoolLiteralExpr>(Value);
  // The results of the other hooks decide nothing.
  bool IsUsual =
      !Value || (Literal && Name != (Literal->getValue()
                                         ? "addInstSelector"
                                         : "addRegAssignAndRewriteOptimized"));
  if (!IsUsual)
    return leaveOut(Return, "the result of " + Name.str());
  if (Result == "Error")
    return replace(Return, {"return Error::success();"});
  if (isLast(Return))
    return replace(Return, {});
  replace(Return, {"return;"});
}

std::string HookWriter::writeBody(const CXXMethodDecl &Method) {
  Current = &Method;
  const auto *Body = cast<CompoundStmt>(Method.getBody());
  bool HidesMachine = anyIn<DeclStmt>(Body, [](const DeclStmt &Local) {
    return llvm::is_contained(llvm::map_range(Local.decls(), nameOf), "TM");
  });
  Machine = HidesMachine ? "this->TM" : "TM";
  for (Span Hidden : S.Skipped)
    if (S.spanOf(*Body).contains(Hidden.Begin))
      return writeGap(S.locationOf(Hidden.Begin), Method.getNameAsString(),
                      "these flags leave out a part of " +
                          Method.getNameAsString());
  // From the inside out, as a call copies the text of its arguments.
  std::vector<const Stmt *> Nodes = nodesIn<Stmt>(Body);
  for (const Stmt *Node : llvm::reverse(Nodes)) {
    if (const auto *Use = dyn_cast<MemberExpr>(Node);
        Use && isa<FieldDecl>(Use->getMemberDecl()) &&
        isa<CXXThisExpr>(Use->getBase()->IgnoreParenImpCasts()))
      rewriteField(*Use);
    else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Node);
             Call && isOwnCall(*Call))
      rewriteCall(*Call);
    else if (const auto *Return = dyn_cast<ReturnStmt>(Node);
             Return && !S.isInLambda(*Return))
      rewriteReturn(*Return);
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
      rewriteCapture(*Lambda);
  }
  for (; !Moved.empty(); Moved.pop_back()) {
    Span Text = withComments(S.Text, S.spanOfStatement(*Moved.back()));
    First += E.textOf(Text) + "\n";
    E.remove(Text);
  }
  Span Inside = S.spanOf(*Body);
  std::string Text =
      StringRef(E.textOf({Inside.Begin + 1, Inside.End - 1})).trim().str();
  const auto *Last = dyn_cast_or_null<Expr>(Body->body_back());
  bool HasReturned =
      Last &&
      StringRef(E.textOf(S.spanOfStatement(*Last))).starts_with("return ");
  if (Method.getReturnType()->isVoidType() &&
      findResult(nameOf(&Method)) == "Error" && !HasReturned)
    Text += "\nreturn Error::success();";
  return Text;
}
