// The llc under audit. It may be of any release and has no plugin, so all that
// is known of it comes from what it prints.

#ifndef PASSPORT_AUDIT_SUBJECT_H
#define PASSPORT_AUDIT_SUBJECT_H

#include "Audit/Pipeline.h"
#include "Diff/Side.h"
#include <map>

namespace passport::audit {

class Subject {
public:
  /// \p Flags go to each compilation.
  static llvm::Expected<std::unique_ptr<Subject>>
  open(llvm::StringRef Path, llvm::ArrayRef<std::string> Flags);

  /// It fails with a CompileError if llc does.
  llvm::Expected<Output> run(Manager Under, const tool::Case &C,
                             llvm::ArrayRef<std::string> Extra = {}) const;
  /// The same, for a small function.
  llvm::Expected<Output> probe(Manager Under, llvm::ArrayRef<std::string> Flags,
                               llvm::ArrayRef<std::string> Extra) const;
  llvm::Expected<Pipeline> listLegacy(llvm::ArrayRef<std::string> Flags) const;
  /// Marks the aids that only a probe shows, in a pipeline for \p Target.
  void markAids(Pipeline &Legacy, llvm::ArrayRef<std::string> Target) const;
  /// Whether \p Errors say that the target has no new pipeline.
  static bool lacksPipeline(llvm::StringRef Errors);

  /// How the new manager prints the pass that it knows as \p Name, for the
  /// target that \p Target chooses. Empty if it knows none.
  std::string spellNew(llvm::ArrayRef<std::string> Target,
                       llvm::StringRef Name) const;
  bool hasLegacyPass(llvm::ArrayRef<std::string> Target,
                     llvm::StringRef Name) const;

  const CompileJob &getJob() const { return Llc.Job; }
  /// As in "LLVM version 23.1.4".
  std::string Version;
  /// As -march names them.
  std::vector<std::string> Targets;

private:
  /// What llc prints for a file with no code; nothing if it fails.
  std::optional<std::string> ask(std::vector<std::string> Flags) const;

  tool::Side Llc;
  ScratchFile Empty{"mir"}, Probe{"ll"};
  mutable std::mutex Lock;
  mutable std::map<std::vector<std::string>, std::optional<std::string>>
      Answers;
  mutable std::map<std::vector<std::string>, Pipeline> Probed;
};

/// The value of the last -NAME among \p Flags, if there is one.
std::optional<llvm::StringRef> findFlag(llvm::ArrayRef<std::string> Flags,
                                        llvm::StringRef Name);

/// What llc said as it failed. \p E is left as it is.
std::string getErrors(llvm::Error &E);

} // namespace passport::audit

#endif // PASSPORT_AUDIT_SUBJECT_H
