// All that an audit found, and its forms: text, JSON and a page.

#ifndef PASSPORT_AUDIT_REPORT_H
#define PASSPORT_AUDIT_REPORT_H

#include "Audit/Inquiry.h"
#include "Audit/ListAudit.h"

namespace passport::audit {

/// The cases that have one cause.
struct Group {
  /// As the smallest of them shows it, but with the worst effect of any.
  Cause Is;
  /// The smallest comes first.
  std::vector<const tool::Case *> Cases;
  /// How many were seen to have no other cause.
  size_t Alone = 0;
  std::string Repeat = "";

  llvm::StringRef describeEffect() const;
};

struct Report {
  std::string Llc;
  std::vector<TargetReport> Targets;
  /// In the order of what they would win; the unexplained are last.
  std::vector<Group> Groups;

  /// \p Command is the start of one that repeats a case.
  void group(llvm::ArrayRef<tool::Case> Cases, llvm::ArrayRef<Outcome> Outcomes,
             llvm::ArrayRef<std::string> Command,
             llvm::ArrayRef<std::string> Flags);
  /// The targets of one backend that have the same findings, together.
  std::vector<std::vector<const TargetReport *>> mergeTargets() const;

  void print(llvm::raw_ostream &OS) const;
  llvm::json::Object toJSON() const;
  std::string toPage(llvm::StringRef Summary) const;
};

/// As in "bpf, bpfeb, bpfel".
std::string listNames(llvm::ArrayRef<const TargetReport *> Targets);

/// A line for each finding and cause in \p JSON, which a report wrote. Two
/// reports agree if their lines do.
llvm::Expected<std::set<std::string>>
listFindings(const llvm::json::Object &JSON);

} // namespace passport::audit

#endif // PASSPORT_AUDIT_REPORT_H
