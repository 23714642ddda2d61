// All that is decided about one pass before any text is written. A pass that
// has a plan can be written: every refusal comes from making one.

#ifndef PASSPORT_PORTER_PLAN_PORTPLAN_H
#define PASSPORT_PORTER_PLAN_PORTPLAN_H

#include "Porter/Read/Constructors.h"
#include "Porter/Read/Inputs.h"

namespace passport::porter {

enum class Style { Upstream, Declared };

/// How an input reaches the algorithm: as a parameter of `run`, or through a
/// member.
struct Binding : Input {
  explicit Binding(Input I) : Input(std::move(I)) {}

  std::string Name, Type;
  bool IsPointer = false;
  /// The constructor takes it, and not `run`.
  bool ToConstructor = false;
  /// Whether the class gets a member of that name.
  bool AddsMember = false;
  /// The statement by which `run` stored it, if its variable is the one used.
  const clang::Stmt *Store = nullptr;
  /// That variable, if it is a member.
  const clang::FieldDecl *OldMember = nullptr;

  std::string declare() const { return Type + Name; }
};

struct PortPlan {
  LegacyPass Pass;
  Style As = Style::Upstream;
  Usage Uses;
  Inputs In;
  std::vector<const clang::FieldDecl *> Settings;
  /// Why one object must serve all functions. Empty if none need.
  std::string WhyKept;
  /// The test of skipFunction, if it can move to the wrappers.
  std::optional<Span> Guard;
  std::vector<Binding> Bindings;
  /// The algorithm's class, and its method.
  std::string ImplName, RunName;
  /// Whether releaseMemory stays, and must be called after each run.
  bool Releases = false;
  /// Of a declared pass: what it preserves, what it requires and does not use,
  /// and the properties that each of PropertyGetters lists.
  std::vector<std::string> Preserves, Unused, Properties[3];
  /// Of a printer: those that its port must set for it.
  std::vector<const compat::PrinterMember *> PrinterMembers;
  std::vector<std::string> Notes;

  bool isKept() const { return !WhyKept.empty(); }
  bool isDeclared() const { return As == Style::Declared; }
  /// Whether it is a module pass that reaches machine functions.
  bool gathersMachineCode() const {
    return Pass.On == Unit::Module && llvm::any_of(In.List, [](const Input &I) {
             return I.Of.Getter == "getMMI";
           });
  }
  /// Whether it is a function pass whose port must run on the module. The new
  /// manager gives a function pass only the module's lasting analyses.
  bool needsModule() const {
    return Pass.On == Unit::Function && !Pass.IsAnalysis &&
           llvm::any_of(In.List, [](const Input &I) {
             return I.Of.On == Unit::Module && !I.Of.IsImmutable &&
                    I.Is != Input::IfAvailable;
           });
  }
  /// What the new pass runs on. The new manager changes loops into a canonical
  /// form for a loop pass, so one that never asked for that walks them itself.
  Unit getNewUnit() const {
    return needsModule()                                ? Unit::Module
           : Pass.On == Unit::Loop && !Uses.IsUsualLoop ? Unit::Function
                                                        : Pass.On;
  }
  /// Whether each function gets a new object.
  bool makesImpl() const { return !isDeclared() && !isKept(); }
  /// A variant's own override, or else its base's; or null.
  const clang::CXXMethodDecl *findMethod(const LegacyPass &Face,
                                         StringRef Name) const;
  /// Whether the new pass is to run on optnone functions.
  bool isRequired(const LegacyPass &Face) const;
};

/// Fails only with a Refusal.
Expected<PortPlan> planPort(const Source &S, const LegacyPass &P, Style As);

/// The stem of \p P with \p Suffix; or with \p Spare, if that name is taken.
std::string nameClass(const Source &S, const LegacyPass &P, StringRef Suffix,
                      StringRef Spare);

// The steps of planPort. Each may rely on those above it.

/// Refuses a pass that is not plain, if the pattern of its role does not fit.
/// Its plan needs no other step.
Error checkRole(const Source &S, const LegacyPass &P);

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

#endif // PASSPORT_PORTER_PLAN_PORTPLAN_H
