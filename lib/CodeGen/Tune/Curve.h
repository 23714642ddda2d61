#ifndef PASSPORT_TUNE_CURVE_H
#define PASSPORT_TUNE_CURVE_H

#include "Tune/Trainer.h"

namespace passport {

/// The learning curve, as an SVG file. There are at least two points.
std::string drawCurve(llvm::ArrayRef<Progress> Points);

} // namespace passport

#endif // PASSPORT_TUNE_CURVE_H
