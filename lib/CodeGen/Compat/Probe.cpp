#include "Compat/Probe.h"
#include "Compat/LegacySchedule.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace passport;

namespace {

template <typename BaseT> class Probe : public BaseT {
public:
  static inline char ID;
  Probe(std::function<void(Function &)> Visit,
        std::function<void(Module &)> VisitModule)
      : BaseT(ID), VisitModule(std::move(VisitModule)),
        Visit(std::move(Visit)) {}

  StringRef getPassName() const override { return "passport-probe"; }
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
  }

protected:
  void visit(Function &F) const {
    if (!F.isDeclarationForLinker())
      Visit(F);
  }

  std::function<void(Module &)> VisitModule;

private:
  std::function<void(Function &)> Visit;
};

struct FunctionProbe final : Probe<FunctionPass> {
  using Probe::Probe;
  bool runOnFunction(Function &F) override {
    visit(F);
    return false;
  }
};

struct ModuleProbe final : Probe<ModulePass> {
  using Probe::Probe;
  bool runOnModule(Module &M) override {
    for (Function &F : M)
      visit(F);
    if (VisitModule)
      VisitModule(M);
    return false;
  }
};

} // namespace

bool passport::canProbe(Pass &P) {
  return (P.getPassKind() == PT_Module || P.getPassKind() == PT_Function) &&
         !compat::isAnalysis(P) && !compat::freesMachineFunction(P);
}

void passport::addProbe(Pass &P, bool After,
                        std::function<void(Function &)> Visit,
                        std::function<void(Module &)> VisitModule) {
  if (P.getPassKind() == PT_Module)
    compat::slipIn(new ModuleProbe(std::move(Visit), std::move(VisitModule)), P,
                   After);
  else
    compat::slipIn(new FunctionProbe(std::move(Visit), nullptr), P, After);
}
