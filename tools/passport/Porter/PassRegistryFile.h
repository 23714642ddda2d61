// The text of a PassRegistry.def: sorted lists of lines such as
// MACHINE_FUNCTION_PASS("name", SomePass()).

#ifndef PASSPORT_PORTER_PASSREGISTRYFILE_H
#define PASSPORT_PORTER_PASSREGISTRYFILE_H

#include "Porter/Edits.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace passport::porter {

/// A line that holds the place of a pass that is not yet ported.
struct DummyEntry {
  std::string Class;
  Span Lines;
};

/// By the pass's name, or else by any of these names for its class.
std::optional<DummyEntry> findDummy(llvm::StringRef Text, llvm::StringRef Name,
                                    llvm::ArrayRef<llvm::StringRef> Classes);

/// \p Text with the entry in \p Macro's list, and without its dummy.
std::string addEntry(llvm::StringRef Text, llvm::StringRef Macro,
                     llvm::StringRef Name, llvm::StringRef Class,
                     llvm::StringRef Arguments);

} // namespace passport::porter

#endif // PASSPORT_PORTER_PASSREGISTRYFILE_H
