// Links a copy of a build's llc with a ported backend, and runs the backend's
// tests on it. Under both managers, each must give what the build's own llc
// gives.

#ifndef PASSPORT_PORTER_PROVE_BACKENDPROOF_H
#define PASSPORT_PORTER_PROVE_BACKENDPROOF_H

#include "Porter/Prove/Proof.h"

namespace passport::porter {

struct BackendProof {
  Expected<ProofResult> run() const;

  const LLVMBuild &Build;
  const FlagSource &Flags;
  const Toolchain &Tools;
  /// The tree, the source of the backend's TargetMachine, and what the names of
  /// its passes start with.
  StringRef Root, SourcePath, Prefix;
  ArrayRef<TextFile> Changed;
  /// Files and folders of lit tests.
  std::vector<std::string> Tests;
  /// The ported passes, each of which some test should make act.
  ArrayRef<std::string> Passes;
  unsigned Jobs = 0;

private:
  Error buildLlc(const WorkFolder &Work) const;
  Expected<std::string> auditLists(StringRef Llc, StringRef Flag) const;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_PROVE_BACKENDPROOF_H
