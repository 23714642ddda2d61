// What `passport tune` compiles: files by llc, and corpora and builds by clang.

#ifndef PASSPORT_TOOL_TUNEINPUTS_H
#define PASSPORT_TOOL_TUNEINPUTS_H

#include "Llc.h"
#include "Tune/Tuner.h"

namespace passport::tool {

/// In an order that depends only on the arguments. \p Build may be empty.
/// \p Note is told, on any thread, where an input departs from the build.
llvm::Expected<std::vector<TuningInput>>
findTuningInputs(llvm::ArrayRef<std::string> Paths, llvm::StringRef Build,
                 const Llc &Compiler,
                 const std::function<void(const llvm::Twine &)> &Note);

/// The flags of a module that -passport-save wrote, if \p Path is one.
std::optional<std::string> findSavedFlags(llvm::StringRef Path,
                                          llvm::StringRef Suffix);

} // namespace passport::tool

#endif // PASSPORT_TOOL_TUNEINPUTS_H
