// Runs a TFLite policy in process, on the tensors that LLVM's ML advisors fill.
// It has no budget: training must see the policy's own decisions, and its code
// must be what the policy gives in LLVM.

#include "Compat/HostOptions.h"
#include "Model/TFLite/Policy.h"
#include "RegAlloc/Budget.h"
#include "RegAlloc/MLGO/RunnerAdvisor.h"
#include "RegAlloc/Providers.h"
#include "Support/Diagnostics.h"
#include <cmath>

using namespace llvm;
using namespace passport;

namespace {

/// After a failure it gives advice that is only legal.
class PolicyRunner final : public DecidingRunner {
public:
  PolicyRunner(LLVMContext &Ctx, const TensorFormat &Format,
               std::shared_ptr<const tflite::Policy> Policy, uint64_t Seed,
               DecisionSlot ForLog, ErrorHandler OnError)
      : DecidingRunner(Ctx, Format), Policy(std::move(Policy)),
        Machine(*this->Policy, Seed), ForLog(std::move(ForLog)),
        OnError(std::move(OnError)) {}

  /// LLVM calls this for each round of allocation.
  void switchContext(StringRef Name) override {
    MayAdvise.reset();
    if (std::exchange(Function, Name.str()) != Name)
      Machine.beginFunction(Name);
  }

  bool accepts(const MachineFunction &MF, const LiveInterval &,
               size_t Registers) override {
    if (!MayAdvise)
      MayAdvise = Budget(MF, "eviction").isOpen();
    return *MayAdvise && Registers <= EvictNothing && !Failed;
  }

protected:
  void *evaluateUntyped() override;

private:
  void fail(const Twine &Reason) {
    if (!std::exchange(Failed, true))
      OnError(createStringError("the TFLite policy fails in function " +
                                quote(Function.value_or("")) + ": " + Reason));
  }

  std::shared_ptr<const tflite::Policy> Policy;
  tflite::Evaluator Machine;
  DecisionSlot ForLog;
  ErrorHandler OnError;
  std::optional<std::string> Function;
  std::optional<bool> MayAdvise;
  bool Failed = false;
};

} // namespace

void *PolicyRunner::evaluateUntyped() {
  // It must see what its logs held.
  makeInputsFinite();
  if (Error E = Machine.run([&](size_t I) { return getTensorUntyped(I); }))
    fail(toString(std::move(E)));

  bool IsEviction = getFormat().isEviction();
  float Sampled = IsEviction ? 0 : Machine.getDecision<float>();
  Priority = toPriority(Sampled);
  if (IsEviction) {
    Column = Machine.getDecision<int64_t>();
    if (!isLegal(Column))
      fail("its advice " + Twine(std::exchange(Column, getLegalColumn())) +
           " is a masked column, or none");
  }
  if (ForLog)
    *ForLog = {Column, std::isfinite(Sampled) ? Sampled : Priority,
               Machine.getExtras()};
  return IsEviction ? static_cast<void *>(&Column) : &Priority;
}

Expected<Runner>
passport::createPolicyRunner(LLVMContext &Ctx, const TensorFormat &Format,
                             std::shared_ptr<const tflite::Policy> Policy,
                             DecisionSlot ForLog, ErrorHandler OnError) {
  auto Seed = compat::findGivenOption<uint64_t>("rng-seed");
  if (!Seed)
    return Seed.takeError();
  return std::make_unique<PolicyRunner>(Ctx, Format, std::move(Policy),
                                        *Seed ? (*Seed)->getValue() : 0,
                                        std::move(ForLog), std::move(OnError));
}
