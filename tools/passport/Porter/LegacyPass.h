// A legacy pass as its file declares it.

#ifndef PASSPORT_PORTER_LEGACYPASS_H
#define PASSPORT_PORTER_LEGACYPASS_H

#include "Porter/Source.h"

namespace passport::porter {

enum class Unit { MachineFunction, Function, Module, Other };

struct LegacyPass {
  const clang::CXXRecordDecl *Class = nullptr;
  Unit On = Unit::Other;
  /// What -run-pass calls it.
  std::string Argument;
  /// The class's name, less "Pass" and "Legacy".
  std::string Stem;
  /// Whether the file has its new-PM form already.
  bool IsPorted = false;
  /// The file's classes that derive from it, and are the passes that run.
  std::vector<LegacyPass> Variants;

  StringRef getName() const { return Class->getName(); }
  /// The declaration in the class, if it overrides that method; or null.
  const clang::CXXMethodDecl *findOverride(StringRef Name) const;
  /// The definition of runOnMachineFunction or runOnFunction, or null.
  const clang::CXXMethodDecl *findRun() const;
  bool owns(const clang::Decl &D) const { return D.getDeclContext() == Class; }
};

/// The methods that describe a pass to the legacy manager, and do no work.
bool isDescription(StringRef Method);
bool isPropertyGetter(StringRef Method);

/// The passes that the file defines, or whose run method it defines.
std::vector<LegacyPass> findPasses(const Source &S);

/// Refuses a pass whose class has no counterpart under the new manager.
Error checkShape(const Source &S, const LegacyPass &P);

} // namespace passport::porter

#endif // PASSPORT_PORTER_LEGACYPASS_H
