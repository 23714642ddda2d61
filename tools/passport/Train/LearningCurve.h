#ifndef PASSPORT_TRAIN_LEARNINGCURVE_H
#define PASSPORT_TRAIN_LEARNINGCURVE_H

#include "Train/Trainer.h"

namespace passport {

/// The learning curve, as an SVG file. There are at least two points.
std::string drawCurve(llvm::ArrayRef<Progress> Points);

} // namespace passport

#endif // PASSPORT_TRAIN_LEARNINGCURVE_H
