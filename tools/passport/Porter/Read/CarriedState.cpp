// A member carries nothing if each run resets it before reading it, or if it
// starts empty and each run leaves it so. A forward dataflow over clang's CFG
// finds both, and sums each method up for its callers.
//
// Every block and summary starts as if no path reached it, and only ever loses
// facts. So loops and recursion come to rest, at what holds on every path. Code
// that cannot be followed counts as using every member.

#include "Porter/Read/HiddenCode.h"
#include "Porter/Read/Members.h"
#include "Support/Assert.h"
#include "clang/Analysis/FlowSensitive/DataflowWorklist.h"
#include "llvm/ADT/SmallBitVector.h"
#include <map>

using namespace clang;
using namespace passport;
using namespace passport::porter;

namespace {

using Fields = llvm::SmallBitVector;

/// What the paths from the start of a method to one point have done.
struct Flow {
  /// On every path: reset, and left empty.
  Fields Reset, Empty;
  /// On some path: changed and not emptied since, and read before any reset.
  Fields Changed, Exposed;

  /// Returns whether this is any different for it.
  bool join(const Flow &Other) {
    Flow Old = *this;
    Reset &= Other.Reset;
    Empty &= Other.Empty;
    Changed |= Other.Changed;
    Exposed |= Other.Exposed;
    return Reset != Old.Reset || Empty != Old.Empty || Changed != Old.Changed ||
           Exposed != Old.Exposed;
  }

  /// Goes on through code that does \p Next.
  void append(const Flow &Next) {
    Exposed |= Next.Exposed & ~Reset;
    Reset |= Next.Reset;
    Empty.reset(Next.Changed) |= Next.Empty;
    Changed.reset(Next.Empty) |= Next.Changed;
  }
};

class FlowSolver {
public:
  FlowSolver(const Source &S, const LegacyPass &P)
      : S(S), P(P), None(P.Class->getNumFields()), All(~None) {}

  /// What a call of \p Method does.
  Flow solve(const FunctionDecl &Method);

private:
  Flow nothing() const { return {None, None, None, None}; }
  Flow unreached() const { return {All, All, None, None}; }
  Flow use(const Fields &Used) const { return {None, None, Used, Used}; }
  Fields fieldOf(const MemberExpr *Member) const;

  Flow summarize(const FunctionDecl &Method);
  Flow followBody(const FunctionDecl &Method);
  Flow followGraph(const CFG &Graph);
  void findUnread(const Stmt &Body);
  Flow effectOf(const Stmt &Node);

  const Source &S;
  const LegacyPass &P;
  Fields None, All;
  std::map<const FunctionDecl *, Flow> Summaries;
  /// Names of a member, or of the object, that do not read it.
  llvm::SmallPtrSet<const Stmt *, 32> Unread;
  /// Of one round over the methods.
  llvm::SmallPtrSet<const FunctionDecl *, 16> Visited;
  bool IsSettled = false;
};

} // namespace

/// Empty unless it is a field of the pass.
Fields FlowSolver::fieldOf(const MemberExpr *Member) const {
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && P.owns(*Field) ? Fields(None).set(Field->getFieldIndex())
                                 : None;
}

void FlowSolver::findUnread(const Stmt &Body) {
  for (const auto *Node : nodesIn<Expr>(&Body)) {
    if (const MemberExpr *Target = findReset(S, *Node).Target)
      Unread.insert(Target);
    // A base class that is no pass may call back.
    if (const auto *Member = dyn_cast<MemberExpr>(Node);
        Member && isKindOf(dyn_cast<CXXRecordDecl>(
                               Member->getMemberDecl()->getDeclContext()),
                           "Pass"))
      if (const auto *This =
              dyn_cast<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
        Unread.insert(This);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
      for (const Expr *Value : Lambda->capture_inits())
        if (isa_and_nonnull<CXXThisExpr>(Value))
          Unread.insert(Value);
  }
}

/// Of the node itself. Its operands have come before it.
Flow FlowSolver::effectOf(const Stmt &Node) {
  if (Unread.contains(&Node))
    return nothing();
  if (isa<CXXThisExpr, UnresolvedMemberExpr>(Node))
    return use(All);
  if (const auto *Member = dyn_cast<MemberExpr>(&Node))
    return use(fieldOf(Member));
  if (auto [Target, Empties] = findReset(S, Node); Target) {
    Fields Field = fieldOf(Target);
    return {Field, Empties ? Field : None, Empties ? None : Field, None};
  }
  // It can read no sooner than this. What it changes later escapes.
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node)) {
    Flow Perhaps = summarize(*Lambda->getCallOperator());
    Perhaps.join(nothing());
    return Perhaps;
  }
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && P.owns(*Callee) ? summarize(*Callee) : nothing();
}

Flow FlowSolver::followGraph(const CFG &Graph) {
  std::vector<std::optional<Flow>> AtStart(Graph.getNumBlockIDs());
  PostOrderCFGView Order(&Graph);
  ForwardDataflowWorklist Work(Graph, &Order);
  auto Reach = [&](const CFGBlock &Block, const Flow &Now) {
    std::optional<Flow> &Known = AtStart[Block.getBlockID()];
    if (!Known)
      Known = Now;
    else if (!Known->join(Now))
      return;
    Work.enqueueBlock(&Block);
  };

  // A path that never returns still reads what it reads.
  Flow AtExit = unreached();
  Reach(Graph.getEntry(), nothing());
  while (const CFGBlock *Block = Work.dequeue()) {
    Flow Now = AtStart[Block->getBlockID()].value_or(nothing());
    for (const CFGElement &Element : *Block)
      if (std::optional<CFGStmt> Node = Element.getAs<CFGStmt>())
        Now.append(effectOf(*Node->getStmt()));
    AtExit.Exposed |= Now.Exposed;
    if (Block == &Graph.getExit())
      AtExit.join(Now);
    if (Block->hasNoReturnElement())
      continue;
    for (auto [Index, Next] : llvm::enumerate(Block->succs())) {
      // Where the test of `while (!Member.empty())` fails, it is empty.
      if (Index == 1 &&
          isa_and_nonnull<WhileStmt, DoStmt>(Block->getTerminatorStmt()))
        Now.append(
            {None,
             fieldOf(findTestedForMore(S, Block->getTerminatorCondition())),
             None, None});
      if (Next)
        Reach(*Next, Now);
    }
  }
  return AtExit;
}

Flow FlowSolver::followBody(const FunctionDecl &Method) {
  Stmt *Body = Method.getBody();
  findUnread(*Body);
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  // What is constant under these flags may not be under others.
  Options.PruneTriviallyFalseEdges = false;
  Options.AssumeReachableDefaultInSwitchStatements = true;
  Options.AddStaticInitBranches = true;
  // A generic lambda has no graph, and no edge would lead to a handler.
  if (!Method.isDependentContext() && !anyIn<CXXTryStmt>(Body))
    if (auto Graph = CFG::buildCFG(&Method, Body, &S.Context, Options))
      return followGraph(*Graph);
  Flow InAnyOrder = nothing();
  for (const auto *Node : nodesIn<Expr>(Body))
    InAnyOrder.join(effectOf(*Node));
  return InAnyOrder;
}

Flow FlowSolver::summarize(const FunctionDecl &Method) {
  const FunctionDecl *Defined = Method.getDefinition();
  if (!Defined || !Defined->getBody())
    return use(All);
  Flow &Known = Summaries.try_emplace(Defined, unreached()).first->second;
  if (Visited.insert(Defined).second && Known.join(followBody(*Defined)))
    IsSettled = false;
  PASSPORT_ASSERT(!Known.Empty.anyCommon(Known.Changed) &&
                  "what a path leaves changed is not empty on all");
  return Known;
}

Flow FlowSolver::solve(const FunctionDecl &Method) {
  while (true) {
    Visited.clear();
    IsSettled = true;
    if (Flow Found = summarize(Method); IsSettled)
      return Found;
  }
}

/// The code that gives it a value as the pass is made.
static std::vector<const Stmt *> findStart(const LegacyPass &P,
                                           const FieldDecl &Field) {
  std::vector<const Stmt *> Found;
  if (Field.hasInClassInitializer())
    Found.push_back(Field.getInClassInitializer());
  for (const CXXConstructorDecl *Ctor : P.Constructors) {
    if (mentions(Ctor->getBody(), &Field))
      Found.push_back(Ctor->getBody());
    for (const CXXCtorInitializer *Init : Ctor->inits())
      if (Init->isWritten() && Init->getMember() == &Field)
        Found.push_back(Init->getInit());
  }
  return Found;
}

std::vector<const FieldDecl *> porter::findCarriedState(const Source &S,
                                                        const LegacyPass &P) {
  FlowSolver Solver(S, P);
  Flow Run = Solver.solve(*P.Run), Released = Run;
  if (const CXXMethodDecl *Release = P.findOverride("releaseMemory"))
    Released.append(Solver.solve(*Release));

  std::vector<const FieldDecl *> Carried;
  for (const FieldDecl *Field : P.Class->fields()) {
    QualType Type = Field->getType();
    std::vector<const Stmt *> Start = findStart(P, *Field);
    // If it is made with a way to another member, that hides their uses.
    bool IsAlias = !Type->isArithmeticType() && !Type->isEnumeralType() &&
                   llvm::any_of(Start, [](const Stmt *Value) {
                     return anyIn<CXXThisExpr>(Value);
                   });
    bool ReadsOld =
        Run.Exposed[Field->getFieldIndex()] && !Type->isReferenceType();
    bool EndsAsItStarts = Start.empty() && !escapes(S, *Field) &&
                          !Released.Changed[Field->getFieldIndex()];
    if (IsAlias || (countWrites(S, *Field) &&
                    (showsStorage(S, *Field) || (ReadsOld && !EndsAsItStarts))))
      Carried.push_back(Field);
  }
  // Under other flags, any member that an #if reaches may carry it.
  if (const FieldDecl *Field = findConditionalMember(S, P);
      Field && Carried.empty())
    return {Field};
  return Carried;
}
