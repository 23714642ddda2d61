// What `passport tune` compiles: files by llc, and corpora and builds by clang.

#ifndef PASSPORT_TUNE_TUNEINPUTS_H
#define PASSPORT_TUNE_TUNEINPUTS_H

#include "Process/Llc.h"
#include "Tune/Tuner.h"

namespace passport::tool {

/// In an order that depends only on the arguments. \p Build may be empty.
/// \p Note is told, on any thread, where an input departs from the build.
/// \p IsPartial is set if the build has LTO, and no link's modules are named.
llvm::Expected<std::vector<TuningInput>>
findTuningInputs(llvm::ArrayRef<std::string> Paths, llvm::StringRef Build,
                 const Llc &Compiler,
                 const std::function<void(const llvm::Twine &)> &Note,
                 bool &IsPartial);

} // namespace passport::tool

#endif // PASSPORT_TUNE_TUNEINPUTS_H
