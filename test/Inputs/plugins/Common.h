// What two plugins share. Both hide their symbols, so each has its own keys.

#ifndef PASSPORT_TEST_PLUGINS_COMMON_H
#define PASSPORT_TEST_PLUGINS_COMMON_H

#include "passport/Plugin.h"

namespace common {

struct Tally {};

struct Size : llvm::AnalysisInfoMixin<Size> {
  static inline llvm::AnalysisKey Key;
  struct Result {
    unsigned Blocks;
  };
  Result run(llvm::MachineFunction &MF,
             llvm::MachineFunctionAnalysisManager &) {
    return {MF.size()};
  }
};

} // namespace common

#endif // PASSPORT_TEST_PLUGINS_COMMON_H
