// Takes the legacy manager out of a pass's class. What is left is the
// algorithm, with a `run` method and its inputs handed to it.

#ifndef PASSPORT_PORTER_IMPLCLASS_H
#define PASSPORT_PORTER_IMPLCLASS_H

#include "Porter/Binding.h"

namespace passport::porter {

struct ImplClass {
  std::vector<Binding> Bindings;
  std::string RunName;
  /// Whether releaseMemory is still there, and must be called after each run.
  bool Releases = false;
  /// The text of the members that a legacy wrapper has, with their comments.
  std::string Removed;
};

/// \p Extra are members to put first. A declared pass keeps its
/// constructors, and an Impl gets one that takes settings and inputs.
ImplClass rewriteClass(const Source &S, const PortPlan &Plan, Style As,
                       StringRef Name, StringRef Extra, Edits &E);

/// Makes text that is copied out of the class name its nested types, constants
/// and static members by way of \p Class.
void qualifyMembers(const Source &S, const LegacyPass &P, Span Copied,
                    StringRef Class, Edits &E);

/// As in "bool Early;", whatever else the file declares along with it.
std::string declareMember(const Source &S, const clang::FieldDecl &Field,
                          const Edits &E);

} // namespace passport::porter

#endif // PASSPORT_PORTER_IMPLCLASS_H
