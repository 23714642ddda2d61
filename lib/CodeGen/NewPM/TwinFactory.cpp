#include "NewPM/TwinFactory.h"
#include "Compat/LegacySchedule.h"
#include "NewPM/KeptSchedulers.h"
#include "NewPM/TwinTable.h"
#include "Port/DeclaredPass.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace passport;

namespace {

template <typename UnitT>
class Renamed final : public compat::WrappingPass<UnitT> {
public:
  Renamed(StringRef Name, StepPass<UnitT> Twin)
      : compat::WrappingPass<UnitT>(std::move(Twin)), Name(Name) {}

  StringRef name() const override { return Name; }
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)>) override {
    OS << Name;
  }

private:
  StringRef Name;
};

} // namespace

template <typename UnitT>
static StepPass<UnitT> makeOwnTwin(RunState &State, const Schedule &Planned,
                                   unsigned Index) {
  Pass &Legacy = *Planned.Passes[Index];
  if (!asLegacyFace(Legacy))
    return State.HandPorted.makeTwin<UnitT>(
        *State.Extensions.findPass(Legacy.getPassID())->Declared, &Legacy);
  std::vector<AnalysisID> AtHand;
  for (unsigned Seen : Planned.Steps[Index].Sees)
    AtHand.push_back(Planned.Passes[Seen]->getPassID());
  for (ImmutablePass *P :
       compat::managerOf(Legacy).getTopLevelManager()->getImmutablePasses())
    AtHand.push_back(P->getPassID());
  return makeDeclaredTwin<UnitT>(Legacy, std::move(AtHand),
                                 State.checksClaims());
}

/// Null unless \p Entry is a machine pass with a twin.
static StepPass<MachineFunction>
makeNamedTwin(RunState &State, const Registry::PassEntry &Entry, Module &M) {
  if (Entry.Declared->AddTwin)
    return State.HandPorted.makeTwin<MachineFunction>(*Entry.Declared, nullptr);
  if (!Entry.Body ||
      Entry.Declared->On != passport::detail::Unit::MachineFunction)
    return nullptr;
  return makeDeclaredTwin(Entry, M);
}

template <typename UnitT>
StepPass<UnitT> passport::makeTwin(RunState &State, const Schedule &Planned,
                                   unsigned Index) {
  if (Planned.Steps[Index].HasOwnTwin)
    return makeOwnTwin<UnitT>(State, Planned, Index);

  const Pass &Legacy = *Planned.Passes[Index];
  const Twin *Entry = findTwin(Planned.Steps[Index].Name);
  TwinSource From{Legacy, State.Config};
  PassManager<UnitT> PM;
  if constexpr (std::is_same_v<UnitT, MachineFunction>) {
    if (gainsByKeptSchedulers(Planned.Steps[Index],
                              State.Extensions.getTargetMachine()) &&
        !State.Saving.forgoes(KeptSchedulers))
      return makeKeptSchedulers(State);
    if (Entry->Add)
      Entry->Add(PM, From);
  }
  if (PM.isEmpty())
    if (Error E = State.PB.parsePassPipeline(PM, Entry->getText(From))) {
      State.fail(createStringError("cannot make the twin of " +
                                   quote(Entry->Name) + ": " +
                                   toString(std::move(E))));
      return nullptr;
    }
  StepPass<UnitT> Made = std::move(compat::passesOf(PM).front());
  if (Entry->has(Twin::Misnamed))
    return std::make_unique<Renamed<UnitT>>(Entry->Name, std::move(Made));
  return Made;
}

template StepPass<Module> passport::makeTwin(RunState &, const Schedule &,
                                             unsigned);
template StepPass<Function> passport::makeTwin(RunState &, const Schedule &,
                                               unsigned);
template StepPass<MachineFunction>
passport::makeTwin(RunState &, const Schedule &, unsigned);

Expected<MachineFunctionPassManager>
passport::parseMachinePasses(RunState &State) {
  State.PB.registerPipelineParsingCallback(
      [&State](StringRef Name, MachineFunctionPassManager &PM,
               ArrayRef<PassBuilder::PipelineElement>) {
        for (const Registry::PassEntry &Entry : State.Extensions.passes())
          if (auto Twin = Entry.Declared->Name == Name
                              ? makeNamedTwin(State, Entry, State.Code)
                              : nullptr) {
            compat::passesOf(PM).push_back(std::move(Twin));
            return true;
          }
        return false;
      });
  StringRef Text = State.Opts.Passes;
  for (StringRef Wrapper : {"module(", "function(", "machine-function("})
    if (Text.ends_with(")") && Text.consume_front(Wrapper))
      Text = Text.drop_back();
  MachineFunctionPassManager PM;
  if (Error E = State.PB.parsePassPipeline(PM, Text))
    return createStringError("-passes: " + toString(std::move(E)));
  return PM;
}
