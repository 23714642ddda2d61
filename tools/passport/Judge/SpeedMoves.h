// What a climb by counts tries, and in which order.

#ifndef PASSPORT_JUDGE_SPEEDMOVES_H
#define PASSPORT_JUDGE_SPEEDMOVES_H

#include "Tuning/Climb.h"

namespace llvm {
class Function;
} // namespace llvm

namespace passport {

/// Where it starts. Counts do not show the taken branches that weights save, so
/// these are not asked to pay for themselves.
constexpr llvm::StringLiteral UsualSpeedLevers =
    "+weights+copy-tails+no-lea-fixup";

/// The first moves, among that many policies.
std::vector<Variant> listSpeedMoves(unsigned Policies);

/// The levers for speed that have something to act on in \p F.
LeverSet findSuitedLevers(const llvm::Function &F);

} // namespace passport

#endif // PASSPORT_JUDGE_SPEEDMOVES_H
