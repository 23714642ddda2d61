#include "Porter/Read/Analysis.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static const CXXMethodDecl *findRun(const CXXRecordDecl &New) {
  for (const CXXMethodDecl *M : New.methods())
    if (nameOf(M) == "run" && M->getNumParams())
      return M;
  return nullptr;
}

static Unit unitOf(const CXXMethodDecl &Run) {
  const CXXRecordDecl *On =
      Run.getParamDecl(0)->getType()->getPointeeCXXRecordDecl();
  if (isLLVM(On, "MachineFunction"))
    return Unit::MachineFunction;
  if (isLLVM(On, "Function"))
    return Unit::Function;
  return isLLVM(On, "Module") ? Unit::Module : Unit::Other;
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

  if (isLLVM(&Wrapper, "GCModuleInfo"))
    A.Defect = "the assembly printer never reads its new-PM form";
  if (isLLVM(&Wrapper, "BasicBlockSectionsProfileReaderWrapperPass"))
    A.Defect = "its new-PM form never reads the profile";

  // The two forms are declared together, and give the same type.
  for (const CXXRecordDecl *New : S.NewAnalyses) {
    const CXXMethodDecl *Run = findRun(*New);
    if (!Run || !Wrapper.hasDefinition() || unitOf(*Run) == Unit::Other ||
        (!A.IsLazy && S.fileOf(*New) != S.fileOf(*Wrapper.getDefinition())))
      continue;
    const CXXRecordDecl *Result = Run->getReturnType()->getAsCXXRecordDecl();
    const CXXMethodDecl *Getter =
        Result ? findGetter(*Wrapper.getDefinition(), Result) : nullptr;
    if (!Getter)
      continue;
    A.Getter = Getter->getName();
    A.ResultClass = Result;
    A.TakesFunction = Getter->getNumParams();
    A.Result = S.spell(Getter->getReturnType().getNonReferenceType());
    A.New = S.spell(*New);
    A.On = unitOf(*Run);
    break;
  }
  return A;
}

Analysis porter::describeAnalysisID(const Source &S, StringRef ID) {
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
