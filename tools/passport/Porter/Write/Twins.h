// What a builder is to add, where a legacy pipeline adds a pass.

#ifndef PASSPORT_PORTER_WRITE_TWINS_H
#define PASSPORT_PORTER_WRITE_TWINS_H

#include "Porter/Write/Rendering.h"

namespace passport::porter {

struct Twin {
  Unit On = Unit::Other;
  /// The expressions that make it. In them, "@0" is the first argument of what
  /// made the legacy pass. A printer has its three passes here.
  std::vector<std::string> Passes;
  std::string Header = "";
};

/// By the name of one of the legacy pass's makers.
using TwinMap = std::map<std::string, Twin>;

/// Its default value, or nothing.
std::string printDefault(const clang::ParmVarDecl &Parameter);

/// Those of LLVM's common passes that cannot be learned from their source.
TwinMap getKnownTwins();

/// Each adds an entry for each maker of \p P whose arguments it can hand on.
void addOldTwin(const Source &S, const LegacyPass &P, TwinMap &Twins);
void addNewTwin(const Source &S, const LegacyPass &P, const PortedPass &Made,
                const RenameMap &Renames, StringRef Header, TwinMap &Twins);

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_TWINS_H
