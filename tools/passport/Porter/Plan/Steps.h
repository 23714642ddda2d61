// The steps of planPort. Each may rely on those above it.

#ifndef PASSPORT_PORTER_PLAN_STEPS_H
#define PASSPORT_PORTER_PLAN_STEPS_H

#include "Porter/Plan/PortPlan.h"

namespace passport::porter {

/// Refuses a pass that needs an analysis with no new-PM form.
Error checkAnalysesExist(const Source &S, const LegacyPass &P, const Usage &U);

/// Refuses a pass whose class has no counterpart under the new manager.
Error checkShape(const Source &S, const LegacyPass &P);

/// Refuses what LLVM's own pattern has no place for.
Error checkUpstream(const Source &S, const PortPlan &Plan);

/// Finds what a declaration must say, or refuses what it cannot.
Error planDeclaration(const Source &S, PortPlan &Plan);

void bindInputs(const Source &S, PortPlan &Plan);

} // namespace passport::porter

#endif // PASSPORT_PORTER_PLAN_STEPS_H
