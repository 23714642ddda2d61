// Leads a whole backend to the new manager, in steps that each leave a tree
// that builds. Its TargetPassConfig says which passes need a port.

#ifndef PASSPORT_PORTER_BACKENDPORT_H
#define PASSPORT_PORTER_BACKENDPORT_H

#include "Porter/FilePort.h"
#include "Porter/Tree/Export.h"

namespace passport::porter {

struct BackendPort {
  /// The tree, the backend's TargetMachine source, and its tests or nothing.
  std::string Root, SourcePath, Tests;
  /// What the names of the backend's passes start with.
  std::string Prefix;
  std::vector<Step> Steps;
  /// The names of the passes that were ported.
  std::vector<std::string> Passes;
  /// What needs a person. Each reason starts with what was not ported.
  std::vector<Refusal> Left;
  std::vector<std::string> Notes;
  bool HasBuilder = false;
};

/// That of the LLVM tree whose common code the port changes.
Expected<std::string> findBackendRoot(StringRef Folder,
                                      const FlagSource &Flags);

/// Changes no file.
Expected<BackendPort> portBackend(StringRef Folder, const FlagSource &Flags);

} // namespace passport::porter

#endif // PASSPORT_PORTER_BACKENDPORT_H
