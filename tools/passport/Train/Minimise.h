#ifndef PASSPORT_TRAIN_MINIMISE_H
#define PASSPORT_TRAIN_MINIMISE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace passport {

/// Returns its value at a point, and adds its gradient to zeros.
using Objective = llvm::function_ref<double(
    llvm::ArrayRef<double> Point, llvm::MutableArrayRef<double> Gradient)>;

/// The lowest point that NLopt's L-BFGS finds from \p Start, with each
/// coordinate within plus or minus \p Bound.
llvm::Expected<std::vector<double>> minimise(Objective F,
                                             std::vector<double> Start,
                                             double Bound, int MaxEvaluations);

} // namespace passport

#endif // PASSPORT_TRAIN_MINIMISE_H
