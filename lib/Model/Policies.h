#ifndef PASSPORT_MODEL_POLICIES_H
#define PASSPORT_MODEL_POLICIES_H

#include "passport/Model.h"

namespace passport {

/// The policies that tuning tries. Each was chosen for what it adds to those
/// before it, so any first few of them make a good set.
Model getEmbeddedCandidates();

/// These policies of \p All, with no choice among them.
Model takePolicies(Model All, llvm::ArrayRef<unsigned> Positions);
/// The first \p Count.
Model takeFirstPolicies(Model All, unsigned Count);

} // namespace passport

#endif // PASSPORT_MODEL_POLICIES_H
