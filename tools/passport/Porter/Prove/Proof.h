// Builds the old and the new source as plugins, and has `passport diff` and
// `passport check` judge them. A port is proven only if it was seen to act, and
// both judges ran to the end and found nothing.

#ifndef PASSPORT_PORTER_PROVE_PROOF_H
#define PASSPORT_PORTER_PROVE_PROOF_H

#include "Porter/Write/Rendering.h"
#include "Process/Llc.h"

namespace passport::porter {

struct ProofSources {
  /// The port is in a form that needs no other file changed.
  std::string Path, Old, New;
  std::vector<PortedPass> Passes;
  /// The names of the file's own cl::opts.
  std::vector<std::string> Options;
};

/// Writes the port of \p S once more, apart from any tree. \p Old is the text
/// that it is to be compared with. \p Changes gets only a failure.
ProofSources writeForProof(const Source &S, ArrayRef<PortPlan> Plans,
                           std::string Old, ChangeSet &Changes);

struct Placement {
  /// As in `passport::after("greedy")`; empty if only -run-pass is to run it.
  std::string Position;
  /// For the passes' constructors.
  std::string Arguments;
};

/// Takes "after:PASS", "before:PASS" or "replace:PASS", and perhaps
/// ",INSTANCE".
Expected<std::string> parsePosition(StringRef Text);

/// The text of a plugin that adds the old passes, or the ported ones.
std::string writeHarness(const ProofSources &Sources, bool IsNew,
                         const Placement &Where);

struct ProofRequest {
  std::vector<std::string> Inputs, LlcFlags;
  Placement Where;
  unsigned Jobs = 0;
};

struct ProofResult {
  bool IsProven = false;
  /// Any findings, and then one line.
  std::string Verdict;
};

Expected<ProofResult> prove(const ProofSources &Sources,
                            const CompileFlags &How,
                            const ProofRequest &Request,
                            const tool::Llc &Compiler);

} // namespace passport::porter

#endif // PASSPORT_PORTER_PROVE_PROOF_H
