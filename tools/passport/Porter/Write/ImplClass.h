// Takes the legacy manager out of a pass's class. What is left is the
// algorithm, with a `run` method and its inputs handed to it.

#ifndef PASSPORT_PORTER_WRITE_IMPLCLASS_H
#define PASSPORT_PORTER_WRITE_IMPLCLASS_H

#include "Porter/Plan/PortPlan.h"
#include "Porter/Write/Draft.h"

namespace passport::porter {

/// Returns the text of the members that a legacy wrapper has, with their
/// comments. A declared pass keeps its constructors and gets \p Extra first; an
/// Impl gets one constructor, which takes settings and inputs.
std::string rewriteClass(const Source &S, const PortPlan &Plan, StringRef Extra,
                         Draft &E);

/// Rewrites each place where the algorithm fetched an input.
void rewriteSites(const Source &S, const PortPlan &Plan, Draft &E);

/// \p E, for text that is copied out of the class. That names its nested types,
/// constants and static members by way of the Impl.
Draft qualifyMembers(const Source &S, const PortPlan &Plan, Draft E);

/// As in "bool ", whatever else the file declares along with it.
std::string typeOf(const Source &S, const clang::FieldDecl &Field,
                   const Draft &E);

/// The two halves of a constructor. Each line of \p Body has its end.
std::string writeSignature(StringRef Class, ArrayRef<std::string> Parameters);
std::string writeDefinition(ArrayRef<std::string> Initializers, StringRef Body);

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_IMPLCLASS_H
