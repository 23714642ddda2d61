// Registers what the Mistakes plugin asks for, under keys of its own. With
// STRANGER_BUILT_FOR set, it claims to have been built for that.

#include "Common.h"

static void registerCommon(passport::Registry &R) {
  R.addProvider<common::Tally>();
  R.addAnalysis<common::Size>();
}

static const char *getClaim() {
  const char *Claimed = std::getenv("STRANGER_BUILT_FOR");
  return Claimed ? Claimed : PASSPORT_BUILT_FOR;
}

#undef PASSPORT_BUILT_FOR
#define PASSPORT_BUILT_FOR getClaim()
PASSPORT_PLUGIN("stranger", registerCommon)
