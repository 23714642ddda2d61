// Compares a target's two lists of passes, at each level and for each kind of
// object. It needs no input.

#ifndef PASSPORT_AUDIT_LISTAUDIT_H
#define PASSPORT_AUDIT_LISTAUDIT_H

#include "Audit/Alignment.h"

namespace passport::audit {

struct Configuration {
  /// As in "windows-msvc", or empty for the triple as it was given; and "-O2".
  std::string Variant, Level;
  std::vector<std::string> Flags;
  /// Nothing if the new pipeline could not be built, for this reason.
  std::optional<Alignment> Passes = std::nullopt;
  std::string Refusal = "";

  std::string getLabel() const;
};

struct Finding {
  /// A fate's name, "refused" or "no-pipeline".
  std::string Kind;
  std::string Pass, Message;
  /// The configurations in which it was seen, in words. Empty for all.
  std::string Where = "";
  /// How often the legacy pipeline runs the pass, and how often the new one.
  std::array<int64_t, 2> Runs = {};
};

struct TargetReport {
  std::string Name;
  /// What its legacy pipeline ends with, which tells its backend.
  std::string Printer = "";
  /// None if it has no new pipeline.
  std::vector<Configuration> Configurations = {};
  std::vector<Finding> Findings = {};

  /// The one that stands for all: at -O2, if that was tried.
  const Configuration *getUsual() const;
};

/// Fails unless llc has a new manager, and its lists can be read.
llvm::Error checkReadable(const Subject &Llc);

/// For the target that llc's flags choose, or else for each.
llvm::Expected<std::vector<TargetReport>> auditLists(const Subject &Llc,
                                                     unsigned Jobs);

} // namespace passport::audit

#endif // PASSPORT_AUDIT_LISTAUDIT_H
