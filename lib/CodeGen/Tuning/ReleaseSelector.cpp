#include "Tuning/ReleaseSelector.h"
#include "Model/Inputs.h"
#include "Tuning/Replay.h"
#include "Tuning/SizeSearch.h"
#include "Tuning/Steering.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace passport;

namespace {

struct SizeDefault {
  Triple::ArchType Architecture;
  /// Among the SizePolicies.
  unsigned Policy;
  /// Besides UsualSizeLevers.
  StringLiteral Levers;
};

/// Each was found on the training programs, and is listed only if it makes all
/// of the held-out ones smaller.
constexpr SizeDefault Defaults[] = {
    {Triple::x86_64, 2, "+no-cse+frame-pointer"},
    {Triple::aarch64, 1, ""},
    {Triple::thumb, 1, "+no-cse"},
    {Triple::riscv32, 1, ""}};

class ReleaseSelector final : public PolicySelector {
public:
  ReleaseSelector(std::shared_ptr<const Model> Embedded,
                  const SizeDefault *Default, Module &M, const Registry &R);

  bool serves(const Function &F) const override {
    return Own || Small.contains(&F);
  }

protected:
  Policy decide(const MachineFunction &MF, const LiveIntervals &LIS,
                const MachineBlockFrequencyInfo &Frequencies) override {
    if (Policies && Small.contains(&MF.getFunction()))
      return (*Policies)[Default->Policy];
    return PolicySelector::decide(MF, LIS, Frequencies);
  }
  /// With a profile LLVM keeps spills out of hot loops, and another policy is
  /// as likely to put one back as to gain.
  bool trustsModel(ArrayRef<float> Features) const override {
    return Features[HasProfile] == 0 || Features[HasLoop] == 0;
  }

private:
  const unsigned HasProfile = findFunctionFeature("has_profile"),
                 HasLoop = findFunctionFeature("has_loop");
  /// Null if the target has none.
  const SizeDefault *Default;
  std::optional<SizePolicies> Policies;
  SmallPtrSet<const Function *, 8> Small;
};

} // namespace

/// Each register that is saved takes two rows in .eh_frame, unless there is a
/// frame pointer. A leaf or a short function saves too few for that to pay.
static bool maySaveRegisters(const Function &F) {
  return F.getInstructionCount() >= 15 &&
         any_of(instructions(F), [](const Instruction &I) {
           return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
         });
}

ReleaseSelector::ReleaseSelector(std::shared_ptr<const Model> Embedded,
                                 const SizeDefault *Default, Module &M,
                                 const Registry &R)
    : PolicySelector(std::move(Embedded)), Default(Default) {
  if (!Default)
    return;
  const TargetMachine &TM = R.getTargetMachine();
  Replay *Tuned = R.hasProvider<Replay>() ? R.getProvider<Replay>(M) : nullptr;
  LeverSet Wanted = leversOf(UsualSizeLevers) | leversOf(Default->Levers);
  LeverSet FramePointer = leversOf("+frame-pointer");
  for (const Function *F : listSmall(M, TM)) {
    if (Tuned && Tuned->knows(*F))
      continue;
    LeverSet Barred = findLeverHazard(*F, R).getBarred();
    if (!hasFrameTable(*F, TM) || !maySaveRegisters(*F))
      Barred |= FramePointer;
    Small.insert(F);
    R.getProvider<PulledLevers>(M)->Of[F] = Wanted & ~Barred;
  }
  if (!Small.empty())
    Policies.emplace();
}

void passport::addReleaseSelector(
    Registry &R, const std::shared_ptr<const Model> &Embedded) {
  Triple::ArchType Target = R.getTargetMachine().getTargetTriple().getArch();
  const SizeDefault *Default = nullptr;
  for (const SizeDefault &Each : Defaults)
    if (Each.Architecture == Target)
      Default = &Each;
  if (Embedded || Default)
    R.addProvider<PolicySelector>([&R, Default, Embedded](Module &M) {
      return std::make_unique<ReleaseSelector>(Embedded, Default, M, R);
    });
}
