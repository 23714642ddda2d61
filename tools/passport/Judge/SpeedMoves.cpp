#include "Judge/SpeedMoves.h"
#include "Tuning/Levers.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace passport;

/// A candidate or some levers, by what each added on the training programs.
/// None trades time for counts, as ilpmin would.
constexpr std::pair<unsigned, StringLiteral> Moves[] = {
    {1, ""},
    {0, "+split-edges"},
    {0, "+unroll"},
    {0, "+no-lsr"},
    {0, "+sink-offsets+no-licm+no-cse"},
    {0, "+sink"},
    {2, ""},
    {0, "+sink-offsets"},
    {0, "+no-cse"},
    {0, "+runtime-unroll"},
    {0, "+no-licm"},
    {0, "+no-cgp"},
    {8, ""},
    {7, ""},
    {0, "+no-jump-tables"},
    {0, "+no-lsr"},
    {0, "+no-taildup"},
    {0, "+no-fold"},
    {0, "+no-consthoist"},
    {0, "+no-sink"},
    {4, ""},
    {10, ""},
    {11, ""},
    {13, ""},
    {0, "+split-edges"},
    {0, "+unroll"},
    {0, "+sink"},
    {0, "+no-cse"},
    {0, "+no-licm"},
    {0, "+sink-offsets"},
    {0, "+weights"},
    {3, ""},
    {5, ""},
    {1, ""},
    {0, "+no-sched"},
    {0, "+no-lea-fixup"},
    {0, "+copy-tails"}};

std::vector<Variant> passport::listSpeedMoves(unsigned Policies) {
  std::vector<Variant> Offered;
  for (auto [Policy, Levers] : Moves)
    if (Policy < Policies)
      Offered.push_back({Policy, leversOf(Levers)});
  return Offered;
}

static LeverSet gatherMovedLevers() {
  LeverSet All = 0;
  for (StringRef Levers : make_second_range(Moves))
    All |= leversOf(Levers);
  return All;
}

LeverSet passport::findSuitedLevers(const Function &F) {
  static const LeverSet Moved = gatherMovedLevers();
  LeverSet Suited = Moved;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  if (BackEdges.empty())
    Suited &= ~leversOf("+no-lsr+no-licm+runtime-unroll+unroll");
  if (F.size() == 1)
    Suited &= ~leversOf("+split-edges+sink+sink-offsets+no-sink+no-fold"
                        "+no-taildup+copy-tails");
  return Suited;
}
