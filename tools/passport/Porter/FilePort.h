// Leads one file through the rooms: reads it, plans each pass, writes the port,
// checks that it compiles, and makes the tree fit it. All of that is in memory.

#ifndef PASSPORT_PORTER_FILEPORT_H
#define PASSPORT_PORTER_FILEPORT_H

#include "Porter/Prove/Proof.h"
#include "Porter/Write/Twins.h"

namespace passport::porter {

class Tree;

struct PortRequest {
  Style As = Style::Upstream;
  /// Classes or pass names; empty for all.
  std::vector<std::string> Only;
  /// Change no other file, even in an LLVM tree.
  bool IsAlone = false;
  /// Only learn what would become of each pass.
  bool IsSurvey = false;
  bool WillProve = false;
  /// Unless this is empty, only the passes that a pipeline adds by one of
  /// these.
  std::vector<std::string> Keys = {};
  /// The backend that it is a step for, which may be outside its tree.
  const Tree *Backend = nullptr;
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
  /// Clang's, if the file does not compile as it is. Nothing else counts then.
  std::string Errors;
  std::vector<PassOutcome> Passes;
  ProofSources ForProof;
  /// In a tree: how to make the new passes, and the ones that were there.
  TwinMap Twins;
  /// For those that were there. None of these is made yet.
  std::vector<Mend> Mends;
  /// The new passes, and the header that declares them.
  std::vector<PortedPass> Ported;
  std::string Header;

  bool hasFailed() const {
    return !Errors.empty() || llvm::any_of(Passes, [](const PassOutcome &P) {
      return P.Refused.has_value();
    });
  }
};

/// The first of clang's \p Errors, without its place.
inline std::string findFirstError(StringRef Errors) {
  return Errors.split("error: ").second.split('\n').first.str();
}

/// Adds the port to \p Changes, whole or not at all: not if it has failed, or
/// in a survey.
Expected<FilePort> portFile(StringRef Path, const CompileFlags &How,
                            const PortRequest &Request, ChangeSet &Changes);

/// Prints what would become of each pass in a folder, in an order in which they
/// can be ported. Returns whether every file could be read.
Expected<bool> printSurvey(StringRef Folder, const FlagSource &Flags, Style As,
                           unsigned Jobs, bool AsJSON);

} // namespace passport::porter

#endif // PASSPORT_PORTER_FILEPORT_H
