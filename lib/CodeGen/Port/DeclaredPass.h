// The two faces of a declared pass or analysis. The legacy face is always
// scheduled, since that schedule is the plan; the new manager asks it for its
// twin, which shares its body.

#ifndef PASSPORT_PORT_DECLAREDPASS_H
#define PASSPORT_PORT_DECLAREDPASS_H

#include "Compat/NewPassManager.h"
#include "passport/MachinePass.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

namespace passport {

class HandPortedRunner;

class DeclaredPass final : public llvm::MachineFunctionPass {
public:
  explicit DeclaredPass(const detail::Declaration &Declared)
      : MachineFunctionPass(*Declared.LegacyID), Declared(Declared) {}

  void *getResult() const { return Result.get(); }

  const std::shared_ptr<detail::PassBody> &getBody() const { return Body; }
  void setBody(std::shared_ptr<detail::PassBody> B) { Body = std::move(B); }

  llvm::StringRef getPassName() const override { return Declared.Name; }
  void releaseMemory() override { Result.reset(); }

protected:
  void getAnalysisUsage(llvm::AnalysisUsage &AU) const override;
  bool runOnMachineFunction(llvm::MachineFunction &MF) override;
  llvm::MachineFunctionProperties getRequiredProperties() const override {
    return Declared.Needs;
  }
  llvm::MachineFunctionProperties getSetProperties() const override {
    return Declared.Sets;
  }
  llvm::MachineFunctionProperties getClearedProperties() const override {
    return Declared.Clears;
  }

private:
  const detail::Declaration &Declared;
  std::shared_ptr<detail::PassBody> Body;
  std::shared_ptr<void> Result;
};

/// Asks what FunctionPass::skipFunction asks, in the same order.
bool isSkipped(llvm::StringRef Name, const llvm::Function &F);

/// The new-PM face of a registered pass, or null if it has none. \p Scheduled
/// is the legacy face that it stands for, if any.
std::unique_ptr<compat::AnyPass<llvm::MachineFunction>>
makeOwnTwin(const Registry::PassEntry &Entry, HandPortedRunner &HandPorted,
            const llvm::Pass *Scheduled = nullptr);

} // namespace passport

#endif // PASSPORT_PORT_DECLAREDPASS_H
