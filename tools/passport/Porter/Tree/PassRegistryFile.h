// The text of a PassRegistry.def: sorted lists of lines such as
// MACHINE_FUNCTION_PASS("name", SomePass()).

#ifndef PASSPORT_PORTER_TREE_PASSREGISTRYFILE_H
#define PASSPORT_PORTER_TREE_PASSREGISTRYFILE_H

#include "Porter/Read/LexedText.h"
#include <string>

namespace passport::porter {

/// The class of the line that holds the place of a pass that is not yet ported,
/// or nothing. It is found by the pass's name, or else by any of \p Classes.
StringRef findDummy(const LexedText &Registry, StringRef Name,
                    ArrayRef<StringRef> Classes);

/// The text with the entry in \p Macro's list, and without its dummy.
std::string addEntry(const LexedText &Registry, StringRef Macro, StringRef Name,
                     StringRef Class, StringRef Arguments);

} // namespace passport::porter

#endif // PASSPORT_PORTER_TREE_PASSREGISTRYFILE_H
