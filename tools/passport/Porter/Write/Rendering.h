// Turns the plans of one source's passes into changes.

#ifndef PASSPORT_PORTER_WRITE_RENDERING_H
#define PASSPORT_PORTER_WRITE_RENDERING_H

#include "Porter/Plan/PortPlan.h"
#include "Porter/Write/ChangeSet.h"

namespace passport::porter {

/// By which the legacy wrapper of a ported analysis gives its result.
inline constexpr llvm::StringLiteral ResultGetter = "getResult";

/// What the declaration of a new-PM pass needs.
StringRef getManagerHeader(Unit On);

/// One pass after the port.
struct PortedPass {
  explicit PortedPass(const LegacyPass &Face);

  /// What -run-pass and -passes call it.
  std::string Argument;
  Unit On;
  Role Is;
  bool IsRegistered, IsAnalysis, IsShared;
  /// The directives, such as `#ifndef NDEBUG`, under which it exists.
  std::vector<std::string> Conditions;
  /// Its classes, as code at the end of the file names them. A declared pass
  /// has no LegacyClass.
  std::string OldClass, LegacyClass, NewClass;
  /// The new class, if a header is to hold it, and what that must include.
  std::string Declaration;
  std::vector<std::string> Headers;
  /// The function that makes the legacy pass, by its new name; or nothing.
  std::string Creator;
  bool NeedsArguments, TakesTarget = false;
  /// The classes of those that must be computed before it runs.
  std::vector<std::string> ModuleAnalyses;
  /// What a backend's registry can make it with, if it needs arguments.
  std::string OwnArguments;
  /// The methods of TargetPassConfig whose values the new constructor takes.
  std::vector<std::string> ConfigGetters;

  bool canBeRegistered() const {
    return (!NeedsArguments || !OwnArguments.empty()) && ConfigGetters.empty();
  }
};

using RenameMap = std::map<std::string, std::string>;

/// What other files must learn of a source that has been ported.
struct PortedSource {
  std::vector<PortedPass> Passes;
  /// Functions that other files call, by their old names.
  RenameMap Renames;
  /// The headers that declare those.
  std::set<std::string> Declarers;
};

/// What a tree would call the new class.
using NameFinder = llvm::function_ref<std::string(const PortedPass &)>;

/// With no \p InTree, the source holds all of the port.
PortedSource writePort(const Source &S, ArrayRef<PortPlan> Plans,
                       NameFinder InTree, ChangeSet &Changes);

/// Where passes share only helpers by a base class, makes that a plain class
/// and each a pass of its own. Returns false if \p Base is no such class.
bool separateVariants(const Source &S, const LegacyPass &Base, Draft &E);

/// Has members keep what the constructor gives only to a base class. Returns
/// false if there is no such argument.
bool keepBaseArguments(const Source &S, const LegacyPass &P, Draft &E);

/// Has the constructor take the value that its creator assigns to a member.
/// Returns false if that is not all that the creator does.
bool passLateSetting(const Source &S, const LegacyPass &P, Draft &E);

/// Has a printer fetch its analyses as it can under either manager. Returns
/// false if it has no such fetch.
bool usePrinterGetters(const Source &S, const LegacyPass &P, Draft &E);

/// The line after \p D, and after any anonymous namespace that holds it.
size_t findEnd(const Source &S, const clang::Decl *D);

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_RENDERING_H
