// What a training run did, as JSON. docs/formats.md describes it.

#ifndef PASSPORT_TRAIN_HISTORY_H
#define PASSPORT_TRAIN_HISTORY_H

#include "Train/CountedTrainer.h"
#include "Train/Trainer.h"

namespace passport {

/// \p ModelBytes is the file that the run wrote.
std::string printHistory(llvm::ArrayRef<Progress> Points,
                         const TrainingOptions &Opts,
                         llvm::StringRef ModelBytes);

std::string printHistory(llvm::ArrayRef<CountedProgram> Programs,
                         const Rules &Guessed, const Rules &Profiled,
                         llvm::StringRef BaseBytes, llvm::StringRef ModelBytes);

} // namespace passport

#endif // PASSPORT_TRAIN_HISTORY_H
