#include "Porter/Read/Analyses.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// What a new-PM analysis runs on, and its result; or no result.
static std::pair<Unit, const CXXRecordDecl *>
readRun(const CXXRecordDecl &New) {
  for (const CXXMethodDecl *M : New.methods())
    if (Unit On = findUnit(*M); On < Unit::Loop)
      return {On, M->getReturnType()->getAsCXXRecordDecl()};
  return {Unit::Other, nullptr};
}

/// The method of \p Wrapper that gives a reference to \p Result.
static const CXXMethodDecl *findGetter(const CXXRecordDecl &Wrapper,
                                       const CXXRecordDecl *Result) {
  const CXXMethodDecl *Found = nullptr;
  for (const CXXMethodDecl *M : Wrapper.methods())
    if (!nameOf(M).empty() && M->getAccess() == AS_public &&
        M->getReturnType()->isLValueReferenceType() &&
        M->getReturnType()->getPointeeCXXRecordDecl() == Result &&
        M->getNumParams() < 2 && (!Found || Found->isConst()))
      Found = M;
  return Found;
}

Analysis porter::describeAnalysis(const Source &S,
                                  const CXXRecordDecl &Wrapper) {
  Analysis A;
  A.Wrapper = S.spell(Wrapper);
  A.IsLazy = Wrapper.getName().starts_with("Lazy");
  A.IsImmutable = isKindOf(&Wrapper, "ImmutablePass");
  if (isLLVM(&Wrapper, "TargetPassConfig")) {
    A.IsTarget = true;
    A.Getter = "getTM";
    A.Result = "const " + S.Prefix + "TargetMachine";
    return A;
  }
  if (isLLVM(&Wrapper, "MachineModuleInfoWrapperPass")) {
    A.Getter = "getMMI";
    A.Result = S.Prefix + "MachineModuleInfo";
    A.New = S.Prefix + "MachineModuleAnalysis";
    A.On = Unit::Module;
    return A;
  }

  if (isLLVM(&Wrapper, "ImmutableModuleSummaryIndexWrapperPass") &&
      S.knows("ImmutableModuleSummaryIndexAnalysis")) {
    A.Getter = "getIndex";
    A.Result = "const " + S.Prefix + "ModuleSummaryIndex";
    A.New = S.Prefix + "ImmutableModuleSummaryIndexAnalysis";
    A.On = Unit::Module;
    A.GivesPointer = true;
    return A;
  }

  if (isLLVM(&Wrapper, "GCModuleInfo"))
    A.Defect = "the assembly printer never reads its new-PM form";
  if (isLLVM(&Wrapper, compat::AbsentAnalysis)) {
    A.IsAbsent = true;
    A.Result = A.Wrapper;
    return A;
  }

  // The two forms are declared together, and give the same type.
  for (const CXXRecordDecl *New : S.NewAnalyses) {
    auto [On, Result] = readRun(*New);
    if (!Result || !Wrapper.hasDefinition() ||
        (!A.IsLazy && S.fileOf(*New) != S.fileOf(*Wrapper.getDefinition())))
      continue;
    // A box that is never invalidated needs a class of its own.
    const auto *Box = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        Result->getDeclContext() == New && Result->getNumBases() == 1
            ? Result->bases_begin()->getType()->getAsCXXRecordDecl()
            : Result);
    bool IsBoxed = nameOf(Box) == "unique_ptr";
    if (IsBoxed)
      Result = Box->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
    const CXXMethodDecl *Getter = findGetter(*Wrapper.getDefinition(), Result);
    if (!Getter)
      continue;
    A.IsBoxed = IsBoxed;
    A.Getter = Getter->getName();
    A.ResultClass = Result;
    (On == Unit::Module ? A.TakesModule : A.TakesFunction) =
        Getter->getNumParams();
    A.Result = S.spell(Getter->getReturnType().getNonReferenceType());
    A.New = S.spell(*New);
    A.On = On;
    if (std::string Header = S.includeOf(*New);
        A.IsImmutable && On == Unit::Module &&
        !StringRef(Header).starts_with("llvm/"))
      A.OwnHeader = Header;
    break;
  }
  if (isLLVM(&Wrapper, "BasicBlockSectionsProfileReaderWrapperPass") &&
      A.On != Unit::Module)
    A.Defect = "its new-PM form never reads the profile";
  return A;
}

/// For one that is named by a variable such as MachineLoopInfoID.
static Analysis describeAnalysisID(const Source &S, StringRef ID) {
  struct Known {
    StringRef ID, Result, New, Header;
  };
  static constexpr Known Table[] = {
      {"LiveIntervalsID", "LiveIntervals", "LiveIntervalsAnalysis",
       "LiveIntervals"},
      {"LiveStacksID", "LiveStacks", "LiveStacksAnalysis", "LiveStacks"},
      {"LiveVariablesID", "LiveVariables", "LiveVariablesAnalysis",
       "LiveVariables"},
      {"MachineDominatorsID", "MachineDominatorTree",
       "MachineDominatorTreeAnalysis", "MachineDominators"},
      {"MachineLoopInfoID", "MachineLoopInfo", "MachineLoopAnalysis",
       "MachineLoopInfo"}};
  Analysis A;
  A.Wrapper = ID;
  for (const Known &K : Table) {
    std::string Header = ("llvm/CodeGen/" + K.Header + ".h").str();
    if (K.ID != ID || !S.readHeader(Header).contains(K.New))
      continue;
    A.Result = S.Prefix + K.Result.str();
    A.New = S.Prefix + K.New.str();
    A.Header = Header;
    A.On = Unit::MachineFunction;
  }
  return A;
}

static Condition either(const Condition &A, const Condition &B) {
  return A.empty() || B.empty() ? "" : "(" + A + " || " + B + ")";
}

static Condition both(const Condition &A, const Condition &B) {
  return A.empty() ? B : A + " && " + B;
}

static void addClaim(std::vector<Claim> &Claims, Claim New) {
  for (Claim &Old : Claims)
    if (Old.Of.isSame(New.Of)) {
      Old.When = either(Old.When, New.When);
      return;
    }
  Claims.push_back(std::move(New));
}

/// Returns whether it is understood.
static bool readCall(const Source &S, const CallExpr &Call,
                     const Condition &When, Usage &Found) {
  StringRef Name = nameOf(Call.getDirectCallee());
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  // The base class keeps the IR's analyses, as the new pass will.
  if ((Member && Name == "getAnalysisUsage") ||
      Name == "getSelectionDAGFallbackAnalysisUsage")
    return true;
  if (Name == "getLoopAnalysisUsage" && When.empty())
    return Found.IsUsualLoop = true;
  if (!Member || !isLLVM(Member->getRecordDecl(), "AnalysisUsage"))
    return false;
  if (const auto *Earlier = dyn_cast<CallExpr>(
          Member->getImplicitObjectArgument()->IgnoreParenImpCasts());
      Earlier && !readCall(S, *Earlier, When, Found))
    return false;

  if (Name == "setPreservesCFG" || Name == "setPreservesAll") {
    std::optional<Condition> &Slot =
        Name.ends_with("All") ? Found.PreservesAll : Found.PreservesCFG;
    Slot = Slot ? either(*Slot, When) : When;
    return true;
  }
  // To keep less is safe, and a name in a string is no analysis's class.
  if (Name.starts_with("addUsedIfAvailable") ||
      (Name == "addPreserved" && Call.getNumArgs() == 1))
    return true;

  const CXXRecordDecl *Wrapper = classArgument(Call);
  const ValueDecl *ID = Call.getNumArgs() ? referent(Call.getArg(0)) : nullptr;
  if (nameOf(ID) == "ID")
    Wrapper = dyn_cast<CXXRecordDecl>(ID->getDeclContext());
  if (!Wrapper && !ID)
    return false;
  for (const compat::CommonTwin &Row : compat::Prerequisites)
    if (Row.Maker == (Wrapper ? nameOf(Wrapper) : nameOf(ID)) &&
        Name.starts_with("addRequired") && When.empty()) {
      Found.Prerequisites.push_back(&Row);
      return true;
    }
  addClaim(Name.starts_with("addRequired") ? Found.Required : Found.Preserved,
           {Wrapper ? describeAnalysis(S, *Wrapper)
                    : describeAnalysisID(S, nameOf(ID)),
            When, Call.getExprLoc()});
  return true;
}

static Condition asOperand(const Source &S, const Expr &Test) {
  const Expr *Written = Test.IgnoreUnlessSpelledInSource();
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Written);
  bool IsCompound = isa<BinaryOperator, ConditionalOperator>(Written) ||
                    (Operator && Operator->isInfixBinaryOp());
  std::string Text = S.textOf(Test).str();
  return IsCompound ? "(" + Text + ")" : Text;
}

static void readStatement(const Source &S, const Stmt *Node,
                          const Condition &When, Usage &Found) {
  if (!Node || Found.Unread)
    return;
  const auto *If = dyn_cast<IfStmt>(Node);
  const auto *E = dyn_cast<Expr>(Node);
  const auto *Call = E ? dyn_cast<CallExpr>(E->IgnoreImplicit()) : nullptr;
  if (isa<CompoundStmt, NullStmt>(Node)) {
    for (const Stmt *Child : Node->children())
      readStatement(S, Child, When, Found);
  } else if (If && !If->getInit() && !If->getConditionVariable()) {
    Condition Test = asOperand(S, *If->getCond());
    readStatement(S, If->getThen(), both(When, Test), Found);
    readStatement(S, If->getElse(), both(When, "!" + Test), Found);
  } else if (!Call || !readCall(S, *Call, When, Found)) {
    Found.Unread = Node;
  }
}

Usage porter::readUsage(const Source &S, const LegacyPass &P) {
  Usage Found;
  if (const CXXMethodDecl *Method = P.findOverride("getAnalysisUsage"))
    readStatement(S, Method->getBody(), "", Found);
  // What has no new form cannot be kept, and a lazy result is its own copy.
  llvm::erase_if(Found.Preserved, [&](const Claim &C) {
    return C.Of.New.empty() || C.Of.IsLazy || C.Of.IsImmutable ||
           C.Of.On != (P.On == Unit::Loop ? Unit::Function : P.On);
  });
  // No analysis of a function outlives a legacy module pass, whatever it says.
  if (P.On == Unit::Module)
    Found.PreservesAll = Found.PreservesCFG = std::nullopt;
  return Found;
}
