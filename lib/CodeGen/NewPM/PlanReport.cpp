#include "NewPM/PlanBuilder.h"
#include "NewPM/TwinFactory.h"
#include "NewPM/TwinTable.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

static std::string nameOfTwin(RunState &State, const Schedule &Planned,
                              unsigned Index) {
  auto NameOf = [](const auto &Twin) { return Twin ? Twin->name().str() : ""; };
  switch (Planned.Steps[Index].Is) {
  case Step::Kind::ModulePass:
    return NameOf(makeTwin<Module>(State, Planned, Index));
  case Step::Kind::MachinePass:
    return NameOf(makeTwin<MachineFunction>(State, Planned, Index));
  default:
    return NameOf(makeTwin<Function>(State, Planned, Index));
  }
}

Error passport::writePlan(RunState &State, const Schedule &Planned) {
  // In the order of the enumerations.
  constexpr StringLiteral Kinds[] = {"module",        "each-scc", "scc",
                                     "each-function", "function", "machine"};
  constexpr StringLiteral Sides[] = {"native", "adapted", "skipped"};

  std::vector<Placement> Placed = place(Planned.Steps, State.Opts, State.Plain);
  json::Array Steps;
  SmallVector<unsigned> Ends;
  for (auto [I, S] : enumerate(Planned.Steps)) {
    while (!Ends.empty() && Ends.back() <= I)
      Ends.pop_back();
    std::string RunsAs;
    if (Placed[I].On == Placement::Side::Adapted)
      RunsAs = S.getAdaptedName();
    else if (Placed[I].On == Placement::Side::Native && !S.isGroup())
      RunsAs = S.Shared ? S.getRequiredName() : nameOfTwin(State, Planned, I);
    Steps.push_back(json::Object{
        {"name", toJSONText(S.Name)},
        {"description", toJSONText(Planned.Passes[I]->getPassName())},
        {"kind", Kinds[size_t(S.Is)]},
        {"depth", Ends.size()},
        {"analysis", S.IsAnalysis},
        {"side", Sides[size_t(Placed[I].On)]},
        {"has_twin", S.HasOwnTwin || findTwin(S.Name)},
        {"reason", Placed[I].Reason},
        {"runs_as", toJSONText(RunsAs)}});
    Ends.push_back(S.End);
  }
  const Triple &Target = State.Extensions.getTargetMachine().getTargetTriple();
  return appendRecord(State.Opts.PlanFile,
                      json::Object{{"target", toJSONText(Target.str())},
                                   {"steps", std::move(Steps)}});
}
