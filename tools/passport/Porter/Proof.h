// Builds the old and the new source as plugins, and has `passport diff` and
// `passport check` judge them.

#ifndef PASSPORT_PORTER_PROOF_H
#define PASSPORT_PORTER_PROOF_H

#include "Porter/Harness.h"
#include "Process/Llc.h"

namespace passport::porter {

struct ProofRequest {
  std::vector<std::string> Inputs, LlcFlags;
  Placement Where;
  unsigned Jobs = 0;
};

struct ProofResult {
  bool IsProven = false;
  /// The findings, and then one line.
  std::string Details, Verdict;
};

Expected<ProofResult> prove(const ProofSources &Sources,
                            const CompileFlags &How,
                            const ProofRequest &Request,
                            const tool::Llc &Compiler);

} // namespace passport::porter

#endif // PASSPORT_PORTER_PROOF_H
