// Which of a file's entries belong to the functions that a run has judged, and
// how the rest join its results.

#ifndef PASSPORT_TUNE_OLDENTRIES_H
#define PASSPORT_TUNE_OLDENTRIES_H

#include "Judge/CountJudge.h"

namespace passport::tool {

using TuningRow = std::pair<const Tuning::Key, Tuning::Entry>;

/// Of the entries with a variant for each of the stems \p Hot, the best of its
/// own kind, or else the best.
std::map<std::string, const TuningRow *>
findIncumbents(const Tuning &File, const CountJudge &Bed,
               llvm::ArrayRef<std::string> Hot);

/// Whether replay would take \p Entry for one of \p Group. Any other entry of
/// that name may be another program's.
bool isFor(const TuningRow &Entry, const CountJudge::Namesakes &Group);

/// \p Old has only the entries that stay.
Tuning addOldEntries(Tuning New, Tuning Old);

} // namespace passport::tool

#endif // PASSPORT_TUNE_OLDENTRIES_H
