// Ports one file's passes, in memory, and checks that the result compiles.

#ifndef PASSPORT_PORTER_FILEPORT_H
#define PASSPORT_PORTER_FILEPORT_H

#include "Porter/Frontend.h"
#include "Porter/Rendering.h"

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

/// What a proof needs to know.
struct ProofSources {
  /// The port, in a form that needs no other file changed.
  TextFile Old, New;
  std::vector<PortedPass> Passes;
  /// The names of the file's own cl::opts.
  std::vector<std::string> Options;
};

struct FilePort {
  std::vector<PassOutcome> Passes;
  /// The source comes first. There are none if a pass was refused, or if there
  /// was nothing to port.
  std::vector<TextFile> Files;
  /// The LLVM tree's folder, or else the source's.
  std::string Root;
  std::vector<std::string> Notes;
  ProofSources ForProof;
};

/// Fails with CompileErrors if the file does not compile as it is.
Expected<FilePort> portFile(StringRef Path, const CompileFlags &How,
                            const PortRequest &Request);

} // namespace passport::porter

#endif // PASSPORT_PORTER_FILEPORT_H
