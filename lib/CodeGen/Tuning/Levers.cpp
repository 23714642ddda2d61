#include "Tuning/Levers.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;

constexpr PipelineLever Levers[] = {
    {"no-lsr", "loop-reduce"},
    {"no-cgp", "codegenprepare"},
    {"no-taildup", "early-tailduplication"},
    {"no-licm", "early-machinelicm"},
    {"no-cse", "machine-cse"},
    {"no-sink", "machine-sink"},
    {"split-edges", ""},
    {"no-sched", "machine-scheduler"},
    {"no-consthoist", "consthoist"},
    {"no-lrshrink", "lrshrink"},
    {"no-fold", "branch-folder"},
    {"no-leas", "x86-optimize-leas"},
    {"no-combine", "machine-combiner"},
    {"no-peephole", "peephole-opt"},
};

ArrayRef<PipelineLever> passport::getLevers() { return Levers; }

std::string passport::printLevers(LeverSet Pulled) {
  std::string Text;
  for (auto [I, Lever] : enumerate(Levers))
    if (Pulled & (1U << I))
      Text += ("+" + Lever.Name).str();
  return Text;
}

Expected<LeverSet> passport::parseLevers(StringRef Text) {
  LeverSet Pulled = 0;
  for (StringRef Name : drop_begin(split(Text, '+'))) {
    auto Names = map_range(
        Levers, [](const PipelineLever &Lever) { return Lever.Name.str(); });
    auto Found = find(Names, Name);
    if (Found == Names.end())
      return createStringError(quote(Name) + " is no change to a pipeline" +
                               suggest(Name, to_vector(Names)));
    Pulled |= 1U << std::distance(Names.begin(), Found);
  }
  return Pulled;
}
