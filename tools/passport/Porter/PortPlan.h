// All that is decided about one pass before any text is written.

#ifndef PASSPORT_PORTER_PORTPLAN_H
#define PASSPORT_PORTER_PORTPLAN_H

#include "Porter/Constructors.h"
#include "Porter/Inputs.h"

namespace passport::porter {

struct PortPlan {
  LegacyPass Pass;
  Usage Uses;
  Inputs In;
  Constructors Ctors;
  /// Why one object must serve all functions. Empty if none need.
  std::string WhyKept;
  /// The test of skipFunction, if it can move to the wrappers.
  std::optional<Span> Guard;

  bool isKept() const { return !WhyKept.empty(); }
};

Expected<PortPlan> planPort(const Source &S, const LegacyPass &P);

} // namespace passport::porter

#endif // PASSPORT_PORTER_PORTPLAN_H
