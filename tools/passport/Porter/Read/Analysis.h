// A legacy analysis, and its new-PM form in the headers that the file uses.

#ifndef PASSPORT_PORTER_READ_ANALYSIS_H
#define PASSPORT_PORTER_READ_ANALYSIS_H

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
  /// The getter takes the function.
  bool TakesFunction = false;
  /// The legacy manager computes it only when the getter is called.
  bool IsLazy = false;
  /// It lasts for the whole compilation, so no pass need preserve it.
  bool IsImmutable = false;
  /// TargetPassConfig, for which the TargetMachine stands in.
  bool IsTarget = false;
  /// Why the new-PM form cannot stand in for the legacy one, if it cannot.
  StringRef Defect;

  bool hasNewForm() const { return !New.empty() || IsTarget; }
};

Analysis describeAnalysis(const Source &S, const clang::CXXRecordDecl &Wrapper);
/// For one that is named by a variable such as MachineLoopInfoID.
Analysis describeAnalysisID(const Source &S, StringRef ID);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_ANALYSIS_H
