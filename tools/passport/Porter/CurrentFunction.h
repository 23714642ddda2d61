#ifndef PASSPORT_PORTER_CURRENTFUNCTION_H
#define PASSPORT_PORTER_CURRENTFUNCTION_H

#include "Porter/LegacyPass.h"

namespace passport::porter {

/// Whether \p E can be traced to the function that the pass is running on. The
/// port fetches analyses for that function only.
bool isCurrentFunction(const Source &S, const LegacyPass &P,
                       const clang::Expr &E);

} // namespace passport::porter

#endif // PASSPORT_PORTER_CURRENTFUNCTION_H
