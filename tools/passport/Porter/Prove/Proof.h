// Builds the old and the new source as plugins, or into two copies of the llc
// that has it, and has `passport diff` and `passport check` judge them. A port
// is proven only if it was seen to act, and both judges ran to the end and
// found nothing.

#ifndef PASSPORT_PORTER_PROVE_PROOF_H
#define PASSPORT_PORTER_PROVE_PROOF_H

#include "Porter/Prove/LLVMBuild.h"
#include "Porter/Write/Rendering.h"
#include "Toolchain/CompileJob.h"

namespace passport::porter {

struct ProofSources {
  /// The port is in a form that needs no other file changed.
  std::string Path, Old, New;
  std::vector<PortedPass> Passes;
  std::vector<std::string> Options;
};

struct ProofRequest {
  std::vector<std::string> Inputs, LlcFlags;
  /// As in `passport::after("greedy")`; empty if only -run-pass is to run it.
  std::string Position;
  /// For the passes' constructors.
  std::string Arguments;
  unsigned Jobs = 0;
  /// Whether the inputs' RUN: lines give their flags.
  bool IsLit = false;
  /// A build whose llc runs the passes already, and is to be linked anew.
  std::optional<LLVMBuild> Relinked = std::nullopt;
};

/// The names of the file's own cl::opts.
std::vector<std::string> findOptions(const Source &S);

/// Takes "after:PASS", "before:PASS" or "replace:PASS", and perhaps
/// ",INSTANCE".
Expected<std::string> parsePosition(StringRef Text);

/// The text of a plugin that adds the old passes, or the ported ones.
std::string writeHarness(const ProofSources &Sources, bool IsNew,
                         const ProofRequest &Request);

/// The port, with what tells Passport of the twins of llc's own passes.
std::string writeLinkedHarness(const ProofSources &Sources,
                               const ProofRequest &Request);

struct ProofResult {
  bool IsProven = false;
  /// Any findings, and then one line.
  std::string Verdict;
};

Expected<ProofResult> prove(const ProofSources &Sources,
                            const CompileFlags &How,
                            const ProofRequest &Request,
                            const Toolchain &Tools);

} // namespace passport::porter

#endif // PASSPORT_PORTER_PROVE_PROOF_H
