// The two faces of a declared pass or analysis. The legacy face is always
// scheduled, since that schedule is the plan. The twin shares its body.

#ifndef PASSPORT_PORT_DECLAREDPASS_H
#define PASSPORT_PORT_DECLAREDPASS_H

#include "Compat/NewPassManager.h"
#include "passport/MachinePass.h"

namespace passport {

/// What the legacy faces of machine, function and module passes have in common.
struct LegacyFace {
  const detail::Declaration &Declared;
  /// Null for an analysis.
  std::shared_ptr<detail::PassBody> Body;
};

/// Passport adds a few passes of its own, which change no code unless asked to.
inline bool isPassportsOwn(llvm::StringRef Name) {
  return Name.starts_with("passport-");
}

/// Null unless \p P was made from a declaration.
LegacyFace *asLegacyFace(llvm::Pass &P);

/// Asks what skipFunction and skipModule ask, in the same order.
bool isSkipped(llvm::StringRef Name, const llvm::Function &F);
bool isSkipped(llvm::StringRef Name, const llvm::MachineFunction &MF);
bool isSkipped(llvm::StringRef Name, const llvm::Module &M);

/// The twin of a scheduled legacy face. \p AtHand are the analyses that the
/// legacy manager would have for it; with \p AsksCache, those that the new
/// manager can hold count only if it does.
template <typename UnitT>
std::unique_ptr<compat::AnyPass<UnitT>>
makeDeclaredTwin(llvm::Pass &Scheduled, std::vector<llvm::AnalysisID> AtHand,
                 bool AsksCache);

/// The twin of a machine pass that is named in pipeline text, and so has no
/// legacy face. Its life begins and ends the pass's work on \p M.
std::unique_ptr<compat::AnyPass<llvm::MachineFunction>>
makeDeclaredTwin(const Registry::PassEntry &Entry, llvm::Module &M);

} // namespace passport

#endif // PASSPORT_PORT_DECLAREDPASS_H
