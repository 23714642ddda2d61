// Tunes while compiling. Before the module is compiled, the functions that
// matter are rehearsed under a few of the tuner's candidates, and each is then
// allocated by its winner.

#ifndef PASSPORT_TUNING_SEARCH_H
#define PASSPORT_TUNING_SEARCH_H

#include "Tuning/TrialRecord.h"
#include "passport/MachinePass.h"

namespace passport {

/// LLVM's heuristic, and the candidates in the order that they are tried.
Model getSearchCandidates();

/// How many of those a function gets, by its trial under the heuristic.
unsigned countSearched(const TrialRecord &Record);

/// Adds the PolicySelector that searches. \p R must come to have a Rehearsal.
void addSearch(Registry &R);

} // namespace passport

#endif // PASSPORT_TUNING_SEARCH_H
