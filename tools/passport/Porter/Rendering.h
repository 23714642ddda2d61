// The ported text of a file, and what else must change with it.

#ifndef PASSPORT_PORTER_RENDERING_H
#define PASSPORT_PORTER_RENDERING_H

#include "Porter/Binding.h"
#include <map>

namespace passport::porter {

/// One pass after the port.
struct PortedPass {
  /// What -run-pass and -passes call it.
  std::string Argument;
  Unit On = Unit::MachineFunction;
  /// Its classes, as code at the end of the file names them. A declared pass
  /// has no LegacyClass.
  std::string OldClass, LegacyClass, NewClass;
  /// The new class, if a header is to hold it, and what that must include.
  std::string Declaration;
  std::vector<std::string> Headers;
  /// The function that makes the legacy pass, by its new name; or nothing.
  std::string Creator;
  bool TakesTarget = false, NeedsArguments = false, NeedsProfile = false;
  /// The methods of TargetPassConfig whose values the new constructor takes.
  std::vector<std::string> ConfigGetters;

  bool canBeRegistered() const {
    return !NeedsArguments && ConfigGetters.empty();
  }
};

struct Rendering {
  explicit Rendering(StringRef Text) : Changes(Text) {}

  Edits Changes;
  std::vector<std::string> Includes;
  std::vector<PortedPass> Passes;
  /// Functions that other files call, by their old names.
  std::map<std::string, std::string> Renames;
  /// The headers that declare those.
  std::vector<std::string> Declarers;
  /// Where the port cannot be exactly the legacy pass, or leaves work.
  std::vector<std::string> Notes;
};

/// What a tree would call the new class.
using NameFinder = llvm::function_ref<std::string(const PortedPass &)>;

/// LLVM's own pattern. With no \p InTree, the file holds all of the port.
Error renderUpstream(const Source &S, const PortPlan &Plan, NameFinder InTree,
                     Rendering &Out);

/// Passport's one declaration.
Error renderDeclared(const Source &S, const PortPlan &Plan, Rendering &Out);

} // namespace passport::porter

#endif // PASSPORT_PORTER_RENDERING_H
