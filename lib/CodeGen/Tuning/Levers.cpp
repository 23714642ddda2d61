#include "Tuning/Levers.h"
#include "Compat/BeforeGreedy.h"
#include "Compat/OptionalPasses.h"
#include "Support/Diagnostics.h"
#include "Tuning/Branches.h"
#include "Tuning/LeverActions.h"
#include "Tuning/LeverEdits.h"
#include "Tuning/Steering.h"
#include "passport/MachinePass.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

constexpr auto Before = PipelineLever::Before, After = PipelineLever::After;
/// The last pass on IR, which only a pipeline that selects instructions has.
constexpr StringLiteral BeforeSelection = "stack-protector";

static constexpr PipelineLever editing(StringLiteral Name,
                                       PipelineLever::Edit *Change) {
  return {Name,
          "pre-isel-intrinsic-lowering",
          PipelineLever::AtStart,
          nullptr,
          "",
          "",
          Change};
}

static void mark(Function &F, const Registry &) { addMarkers(F); }

static void weigh(Function &F, const Registry &R) {
  if (const BranchCounts *Counted =
          R.getProvider<PulledLevers>(*F.getParent())->Branches.lookup(&F))
    weighBranches(F, *Counted);
}

/// The first so many are tried for size, in this order.
constexpr unsigned SizeLevers = 19;
/// Checkpoints hold their positions, so a new one goes last.
constexpr PipelineLever Levers[] = {
    {"no-lsr", "loop-reduce"},
    {"no-cse", "machine-cse"},
    {"split-edges", "phi-node-elimination", Before, splitCriticalEdges},
    {"no-licm", "early-machinelicm"},
    {"no-sink", "machine-sink"},
    {"no-fold", "branch-folder"},
    {"no-consthoist", "consthoist"},
    {"no-cgp", "codegenprepare"},
    {"no-taildup", "early-tailduplication"},
    {"no-sched", "machine-scheduler"},
    {"frame-pointer", BeforeSelection, Before, nullptr, "frame-pointer", "all"},
    {"compact", "block-placement", After, layOutCompactly},
    {"flat", "greedy", Before, compat::flattenSpillCosts},
    {"basic", "greedy", Before, compat::runBasicAllocator},
    {"ilpmin", "machine-scheduler", After, scheduleForLeastILP},
    {"no-jump-tables", BeforeSelection, Before, nullptr, "no-jump-tables",
     "true"},
    {"no-placement", "block-placement"},
    {"no-post-sched", "post-RA-sched"},
    {"no-late-taildup", "tailduplication"},
    editing("markers", mark),
    editing("weights", weigh),
    editing("runtime-unroll", unrollCountedLoops),
    editing("unroll", unrollLoops),
    editing("sink", sinkToUses),
    editing("sink-offsets", sinkOffsets),
    {"copy-tails", "block-placement", After, copyHotTails},
    {"no-lea-fixup", "x86-fixup-leas"}};

ArrayRef<PipelineLever> passport::getLevers() { return Levers; }

LeverSet passport::getSizeLevers() { return (1U << SizeLevers) - 1; }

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

LeverHazard passport::findLeverHazard(const Function &F, const Triple &Target) {
  // Any lever may raise the pressure on registers, and so the frame's size.
  if (StringRef Why = compat::findHardLimit(F, Target); !Why.empty())
    return {{{getEveryLever(), Why}}};
  LeverHazard Found;
  Found.bar("+no-cgp", compat::findNeedForCodeGenPrepare(F));
  Found.bar("+runtime-unroll+unroll+sink+sink-offsets",
            compat::findNeedForItsShape(F));
  if (F.hasOptSize())
    Found.bar("+runtime-unroll+unroll+sink+sink-offsets+copy-tails",
              "it asks to be small");
  return Found;
}

LeverHazard passport::findLeverHazard(const Function &F, const Registry &R) {
  const TargetMachine &TM = R.getTargetMachine();
  if (compat::mayPipelineLoops(F, TM) && R.hasPass("pipeliner"))
    return {{{getEveryLever(), "its loops may be software pipelined"}}};
  LeverHazard Found = findLeverHazard(F, TM.getTargetTriple());
  Found.bar("+frame-pointer", compat::findUseOfFrameRegister(F, TM));
  return Found;
}

void LeverHazard::bar(StringRef Names, StringRef Why) {
  if (!Why.empty())
    Reasons.emplace_back(leversOf(Names), Why);
}

LeverSet LeverHazard::getBarred() const {
  LeverSet Barred = 0;
  for (LeverSet Some : make_first_range(Reasons))
    Barred |= Some;
  return Barred;
}

std::string LeverHazard::describe(LeverSet Wanted) const {
  SmallVector<std::string, 2> Parts;
  for (auto [Barred, Why] : Reasons) {
    if (Barred & Wanted)
      Parts.push_back(printLevers(Barred & Wanted) + ", since " + Why.str());
    Wanted &= ~Barred;
  }
  return join(Parts, ", and ");
}
