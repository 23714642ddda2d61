// How each input reaches the algorithm: as a parameter of `run`, or through a
// member.

#ifndef PASSPORT_PORTER_BINDING_H
#define PASSPORT_PORTER_BINDING_H

#include "Porter/PortPlan.h"

namespace passport::porter {

enum class Style { Upstream, Declared };

struct Binding {
  Input Of;
  /// Of the parameter.
  std::string Name, Type;
  bool IsPointer = false;
  /// The constructor takes it, and not `run`.
  bool ToConstructor = false;
  /// The member that the constructor sets, if the class has it already.
  const clang::FieldDecl *OldMember = nullptr;
  /// A member to declare, and what `run` does first.
  std::string NewMember, Prologue;

  std::string declareParameter() const { return Type + Name; }
};

/// Also rewrites each place where the algorithm fetched an input.
std::vector<Binding> bindInputs(const Source &S, const PortPlan &Plan, Style As,
                                Edits &E);

} // namespace passport::porter

#endif // PASSPORT_PORTER_BINDING_H
