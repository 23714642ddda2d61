// What the algorithm gets from the legacy manager, and where it asks for it.
// After the port, each is handed to it instead.

#ifndef PASSPORT_PORTER_READ_INPUTS_H
#define PASSPORT_PORTER_READ_INPUTS_H

#include "Porter/Read/Analyses.h"
#include <deque>

namespace passport::porter {

struct Input {
  enum Kind {
    Required,
    IfAvailable,
    /// Computed where the algorithm asks, and not before it starts.
    OnDemand,
    /// The same, for whichever function it names there.
    PerFunction,
    /// A plain value from TargetPassConfig. The new pass is constructed with
    /// it.
    Configured,
    /// The answer of skipFunction.
    Skipped,
    /// Whether it must keep loops in LCSSA form.
    KeepsLCSSA,
    /// Either of these is null; they stand in for `this` as an argument.
    ThePass,
    TheManager,
  };

  /// Text that is to be replaced by the input, or by a pointer to it.
  struct Site {
    Span Text;
    bool WantsPointer = false;
    /// The run method, with no lambda in between.
    bool IsInRun = false;
    const clang::Expr *Node = nullptr;
    /// The class to cast it to, if any.
    std::string Cast;
    /// The function whose analysis it asks for, if that may be any.
    const clang::Expr *Subject = nullptr;
    /// What it casts must not be const.
    bool IsMutable = false;
  };

  Kind Is = Required;
  Analysis Of;
  Condition When;
  std::vector<Site> Sites;

  bool mayBeNull() const {
    return Is == Required ? !When.empty() : !isCalled();
  }
  bool isCalled() const { return Is == OnDemand || Is == PerFunction; }
  bool isValue() const {
    return isCalled() ||
           llvm::is_contained({Configured, Skipped, KeepsLCSSA}, Is);
  }
  /// Whether it names a function that is const.
  bool hasConstSubject() const {
    return llvm::any_of(Sites, [](const Site &At) {
      return At.Subject && At.Subject->getType().isConstQualified();
    });
  }
};

/// A call that takes `this` to find the analyses that it must update.
struct PassArgument {
  const clang::CallExpr *Call;
  const clang::Expr *Argument;
  /// Whether an overload takes the new manager in its place.
  bool TakesManager;
};

struct Inputs {
  std::deque<Input> List;
  /// Variables that held a legacy wrapper, and are no longer needed.
  std::vector<const clang::Stmt *> Dropped;
  /// Assertions about the legacy manager, and modules that only a wrapper took.
  std::vector<const clang::Stmt *> Assertions;
  std::vector<Span> ModuleArguments;
  std::vector<PassArgument> PassArguments;
  /// Each `this` that goes to a parameter which nothing reads.
  std::vector<const clang::Expr *> UnreadArguments;
  /// The calls of skipFunction.
  std::vector<Input::Site> Skips;
  /// Those of mustPreserveAnalysisID(LCSSAID).
  std::vector<Input::Site> LCSSATests;
  /// A hook's calls of its base class's hook.
  std::vector<const clang::CallExpr *> BaseCalls;
  /// Calls of Pass::dump, which calls the pass's own print.
  std::vector<const clang::CallExpr *> DumpCalls;
  bool UsesPassName = false;
};

Expected<Inputs> findInputs(const Source &S, const LegacyPass &P,
                            const Usage &U);

bool isFetch(const clang::CallExpr &Call);
/// Whether it is made only if the pass has a legacy manager.
bool isGuardedFetch(const Source &S, const clang::CallExpr &Call);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_INPUTS_H
