// The parts that the two styles write a pass from.

#ifndef PASSPORT_PORTER_WRITE_PARTS_H
#define PASSPORT_PORTER_WRITE_PARTS_H

#include "Porter/Write/Rendering.h"
#include "absl/strings/substitute.h"

namespace passport::porter {

/// A source that is being written.
struct Rendering : PortedSource {
  const Source &S;
  NameFinder InTree;
  Draft Edits;
  std::vector<std::string> Includes, &Notes;

  /// Adds \p Made, which is \p Face of \p Plan, with what the plan says of it.
  void add(PortedPass Made, const PortPlan &Plan, const LegacyPass &Face);
};

/// LLVM's own pattern.
void renderUpstream(const PortPlan &Plan, Rendering &Out);
/// Passport's one declaration.
void renderDeclared(const PortPlan &Plan, Rendering &Out);
/// These add the new passes, and leave the legacy one as it is.
void renderSelector(const PortPlan &Plan, Rendering &Out);
void renderPrinter(const PortPlan &Plan, Rendering &Out);
void renderDerived(const PortPlan &Plan, Rendering &Out);
void renderThunks(const PortPlan &Plan, Rendering &Out);

/// What speaks of the algorithm gets \p Impl, and the rest \p Legacy. An empty
/// \p Impl leaves all to \p Legacy.
void renameClass(const LegacyPass &P, StringRef Impl, StringRef Legacy,
                 Rendering &Out);

/// INITIALIZE_PASS names its function after the class. In a tree, the function
/// that creates the pass is renamed too, and its new name is returned.
std::string renameFunctions(const LegacyPass &P, StringRef Legacy,
                            Rendering &Out);

/// Takes the legacy manager out of the class, which leaves the algorithm.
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

/// Fills in templates of a wrapper's code. In one, "@" is LLVM's namespace,
/// "%U" what the pass runs on, "%F" its IR function and "%M" its analysis
/// manager. "%u" and "%m" are the types of those, "%K" asks the legacy manager
/// whether to skip, and "%S" lists the settings. "%P" and "%N" are the
/// parameters of the legacy run method and of the new one.
struct Templates {
  template <typename... Ts>
  std::string format(StringRef Template, const Ts &...Values) const {
    return absl::Substitute(expand(Template), std::string(Values)...);
  }
  std::string expand(StringRef Template) const;

  const Source &S;
  const PortPlan &Plan;
  bool IsMachine = Plan.Pass.On == Unit::MachineFunction;
  bool IsModule = Plan.Pass.On == Unit::Module;
  bool IsLoop = Plan.Pass.On == Unit::Loop;
  bool StaysLoop = Plan.getNewUnit() == Unit::Loop;
};

std::string writeLegacyRun(const Templates &T, StringRef Class);
/// For \p Face, which is the plan's pass or one of its variants.
std::string writeNewRun(const Templates &T, const LegacyPass &Face,
                        StringRef Class);

/// The definitions of the new-PM analysis \p Class.
std::string writeAnalysisRun(const Templates &T, StringRef Class);

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_PARTS_H
