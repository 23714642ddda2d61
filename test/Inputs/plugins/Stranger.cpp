// Registers what the Mistakes plugin asks for, under keys of its own. With
// STRANGER_LLVM set, it claims to have been built for that LLVM.

#include "Common.h"

static void registerCommon(passport::Registry &R) {
  R.addProvider<common::Tally>();
  R.addAnalysis<common::Size>();
}

static const char *getLLVMVersion() {
  const char *Claimed = std::getenv("STRANGER_LLVM");
  return Claimed ? Claimed : LLVM_VERSION_STRING;
}

#undef LLVM_VERSION_STRING
#define LLVM_VERSION_STRING getLLVMVersion()
PASSPORT_PLUGIN("stranger", registerCommon)
