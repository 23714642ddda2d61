// What the files of this folder share.

#ifndef PASSPORT_ADVICE_ADVICE_H
#define PASSPORT_ADVICE_ADVICE_H

#include "Check/Inspector.h"

namespace passport {

/// Adds the provider of Rehearsal. Other plugins' passes do not run in one, as
/// they may have effects beyond the code.
void addRehearsal(Registry &R);

/// Tells `passport build` what became of a module, and saves it if asked to.
std::unique_ptr<Inspector> createBuildReporter(const Options &Opts,
                                               Registry &R);

} // namespace passport

#endif // PASSPORT_ADVICE_ADVICE_H
