// One class becomes several, and each mention of it goes to one of them.

#ifndef PASSPORT_PORTER_RENAMES_H
#define PASSPORT_PORTER_RENAMES_H

#include "Porter/Rendering.h"

namespace passport::porter {

/// What speaks of the algorithm gets \p Impl, and the rest \p Legacy. An empty
/// \p Impl leaves all to \p Legacy.
void renameClass(const Source &S, const LegacyPass &P, StringRef Impl,
                 StringRef Legacy, Edits &E);

/// INITIALIZE_PASS names its function after the class. In a tree, the function
/// that creates the pass is renamed too, and its new name is returned.
std::string renameFunctions(const Source &S, const LegacyPass &P,
                            StringRef Legacy, bool InTree, Rendering &Out);

/// The calls of Passport's Registry::addLegacyPass that add \p P.
std::vector<const clang::CallExpr *> findRegistrations(const Source &S,
                                                       const LegacyPass &P);

} // namespace passport::porter

#endif // PASSPORT_PORTER_RENAMES_H
