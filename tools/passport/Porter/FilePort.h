// Leads one file through the rooms: reads it, plans each pass, writes the port,
// checks that it compiles, and makes the tree fit it. All of that is in memory.

#ifndef PASSPORT_PORTER_FILEPORT_H
#define PASSPORT_PORTER_FILEPORT_H

#include "Porter/Prove/Proof.h"

namespace passport::porter {

struct PortRequest {
  Style As = Style::Upstream;
  /// Classes or pass names; empty for all.
  std::vector<std::string> Only;
  /// Change no other file, even in an LLVM tree.
  bool IsAlone = false;
  /// Only learn what would become of each pass.
  bool IsSurvey = false;
  bool WillProve = false;
};

struct PassOutcome {
  std::string Class, Argument, Place;
  Unit On = Unit::Other;
  bool WasPorted = false;
  std::optional<Refusal> Refused;
  /// The file that was ported. The class may be in its header.
  std::string SourcePath;
};

struct FilePort {
  std::vector<PassOutcome> Passes;
  ProofSources ForProof;

  bool isRefused() const {
    return llvm::any_of(
        Passes, [](const PassOutcome &P) { return P.Refused.has_value(); });
  }
};

/// Adds the port to \p Changes, whole or not at all: not if a pass is refused,
/// or in a survey. Fails with CompileErrors if the file does not compile as it
/// is.
Expected<FilePort> portFile(StringRef Path, const CompileFlags &How,
                            const PortRequest &Request, ChangeSet &Changes);

} // namespace passport::porter

#endif // PASSPORT_PORTER_FILEPORT_H
