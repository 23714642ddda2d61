// The legacy analyses that a pass names: their new-PM forms in the headers that
// the file uses, and what getAnalysisUsage says of them.

#ifndef PASSPORT_PORTER_READ_ANALYSES_H
#define PASSPORT_PORTER_READ_ANALYSES_H

#include "Compat/CommonPasses.h"
#include "Porter/Read/LegacyPass.h"

namespace passport::porter {

struct Analysis {
  /// The legacy class, and its method that gives the result.
  std::string Wrapper, Getter;
  std::string Result;
  const clang::CXXRecordDecl *ResultClass = nullptr;
  /// The new-PM class, and the header to include for it, if any.
  std::string New, Header;
  Unit On = Unit::Other;
  /// The getter takes the function, or the module.
  bool TakesFunction = false, TakesModule = false;
  /// The new-PM result is a unique_ptr to it.
  bool IsBoxed = false;
  /// The getter gives a pointer that may be null, and the new-PM result has the
  /// same getter.
  bool GivesPointer = false;
  /// The legacy manager computes it only when the getter is called.
  bool IsLazy = false;
  /// It lasts for the whole compilation, so no pass need preserve it.
  bool IsImmutable = false;
  /// TargetPassConfig, for which the TargetMachine stands in.
  bool IsTarget = false;
  /// It is its own result, and no new pipeline has it.
  bool IsAbsent = false;
  /// Its header, if it is immutable and a backend's own. The common builder
  /// does not compute such a one.
  std::string OwnHeader;
  /// Why the new-PM form cannot stand in for the legacy one, if it cannot.
  StringRef Defect;

  bool isSame(const Analysis &Other) const {
    return Wrapper == Other.Wrapper ||
           (!New.empty() && New == Other.New && IsLazy == Other.IsLazy);
  }
  bool hasNewForm() const { return !New.empty() || IsTarget; }
};

Analysis describeAnalysis(const Source &S, const clang::CXXRecordDecl &Wrapper);

/// C++ text, which is empty for "always".
using Condition = std::string;

struct Claim {
  Analysis Of;
  Condition When;
  clang::SourceLocation At;
};

struct Usage {
  std::vector<Claim> Required, Preserved;
  std::optional<Condition> PreservesCFG, PreservesAll;
  /// The transforms that it requires.
  std::vector<const compat::CommonTwin *> Prerequisites;
  /// It calls getLoopAnalysisUsage, so it keeps what a loop pass must.
  bool IsUsualLoop = false;
  /// The first statement that is not understood, if any.
  const clang::Stmt *Unread = nullptr;
};

Usage readUsage(const Source &S, const LegacyPass &P);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_ANALYSES_H
