// The two faces of a declared pass or analysis. The legacy face is always
// scheduled, since that schedule is the plan; the new manager asks it for its
// twin, which shares its body.

#ifndef PASSPORT_PORT_DECLAREDPASS_H
#define PASSPORT_PORT_DECLAREDPASS_H

#include "Compat/Managers.h"
#include "passport/MachinePass.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

namespace passport {

class DeclaredPass final : public llvm::MachineFunctionPass {
public:
  explicit DeclaredPass(const detail::Declaration &Declared)
      : MachineFunctionPass(*Declared.LegacyID), Declared(Declared) {}

  const detail::Declaration &getDeclaration() const { return Declared; }
  void *getResult() const { return Result.get(); }

  /// A pass that llc made by name has no body until it is given one.
  bool needsBody() const { return !Body && !Declared.Compute; }
  void setBody(std::shared_ptr<detail::PassBody> B) { Body = std::move(B); }

  std::unique_ptr<compat::AnyPass<llvm::MachineFunction>> makeTwin() const;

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

} // namespace passport

#endif // PASSPORT_PORT_DECLAREDPASS_H
