#include "Tuning/Replay.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"

using namespace llvm;
using namespace passport;

template <typename RemarkT>
static void remark(const MachineFunction &MF, StringRef Name, StringRef Text) {
  const Function &F = MF.getFunction();
  RemarkT Remark("passport-tuning", Name, F.getSubprogram(), &MF.front());
  F.getContext().diagnose(Remark << F.getName() << Text);
}

bool Replay::covers(const MachineFunction &MF) {
  if (std::exchange(LookedUp, MF.getFunctionNumber()) == MF.getFunctionNumber())
    return Found.has_value();
  Found.reset();
  Tuning::Key Key = Tuning::getKey(MF);
  if (auto Entry = File->Functions.find(Key); Entry != File->Functions.end()) {
    const std::string &Label = Entry->second.Policy;
    Found =
        Label == Tuning::Stock ? Policy() : Policy{&File->Policies.at(Label)};
    remark<MachineOptimizationRemark>(
        MF, "Tuned", " is allocated as tuned, by policy " + Label);
    return true;
  }
  auto Namesake = File->Functions.lower_bound({Key.first, 0});
  if (Namesake != File->Functions.end() && Namesake->first.first == Key.first)
    remark<MachineOptimizationRemarkMissed>(MF, "Changed",
                                            " has changed since it was tuned");
  else
    remark<MachineOptimizationRemarkMissed>(MF, "Absent",
                                            " is not in the tuning file");
  return false;
}

namespace {

/// \p ArgTs end the parameters of BaseT's getAdvisor.
template <typename BaseT, typename AdvisorPtrT, typename... ArgTs>
class ReplayProvider final : public BaseT {
public:
  template <typename... BaseArgTs>
  ReplayProvider(Replay &File, std::unique_ptr<BaseT> Tuned,
                 std::unique_ptr<BaseT> Others, BaseArgTs &...BaseArgs)
      : BaseT(BaseT::AdvisorMode::Release, BaseArgs...), File(File),
        Tuned(std::move(Tuned)), Others(std::move(Others)) {}

  AdvisorPtrT getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                         ArgTs... Args) override {
    return (File.covers(MF) ? Tuned : Others)->getAdvisor(MF, RA, Args...);
  }

private:
  Replay &File;
  std::unique_ptr<BaseT> Tuned, Others;
};

} // namespace

std::unique_ptr<EvictionProvider>
passport::createReplayProvider(LLVMContext &Ctx, Replay &Tuned,
                               std::unique_ptr<EvictionProvider> Others,
                               const ErrorHandler &OnError) {
  return std::make_unique<
      ReplayProvider<EvictionProvider, EvictionAdvisorPtr,
                     MachineBlockFrequencyInfo *, MachineLoopInfo *>>(
      Tuned, std::make_unique<ReleaseEvictionProvider>(Ctx, Tuned, OnError),
      std::move(Others), Ctx);
}

std::unique_ptr<PriorityProvider>
passport::createReplayProvider(LLVMContext &, Replay &Tuned,
                               std::unique_ptr<PriorityProvider> Others,
                               const ErrorHandler &OnError) {
  return std::make_unique<
      ReplayProvider<PriorityProvider, PriorityAdvisorPtr, SlotIndexes &>>(
      Tuned, std::make_unique<ReleasePriorityProvider>(Tuned, OnError),
      std::move(Others));
}
