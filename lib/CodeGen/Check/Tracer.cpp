#include "Check/Fingerprint.h"
#include "Check/Inspector.h"
#include "Compat/LegacySchedule.h"
#include "Compat/Probe.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace passport;

namespace {

class Tracer final : public Inspector {
public:
  explicit Tracer(const InspectOptions &Opts) : Opts(Opts) {}

  Error begin(Module &M, PMTopLevelManager &Top) override;
  Error finish(Module &M) override;
  void record(unsigned PassIndex, Function &F);

private:
  struct History {
    std::string Name;
    std::vector<unsigned> Passes;
    std::vector<int64_t> Prints;
  };

  const InspectOptions &Opts;
  MachineModuleInfo *MMI = nullptr;
  std::vector<std::string> Passes;
  std::vector<History> Functions;
  StringMap<unsigned> Named;
  DenseMap<const Function *, unsigned> Unnamed;
  std::string Shown;
};

} // namespace

Error Tracer::begin(Module &, PMTopLevelManager &Top) {
  if (MMI)
    return Error::success();
  MMI = &compat::findImmutable<MachineModuleInfoWrapperPass>(Top)->getMMI();
  for (Pass *P : compat::listScheduled(Top)) {
    if (!canProbe(*P))
      continue;
    unsigned Index = Passes.size();
    Passes.push_back(compat::nameOf(*P));
    addProbe(*P, /*After=*/true,
             [this, Index](Function &F) { record(Index, F); });
  }
  return Error::success();
}

void Tracer::record(unsigned PassIndex, Function &F) {

  unsigned Fresh = Functions.size();
  unsigned Index = F.hasName()
                       ? Named.try_emplace(F.getName(), Fresh).first->second
                       : Unnamed.try_emplace(&F, Fresh).first->second;
  if (Index == Fresh)
    Functions.push_back({toJSONText(F.getNameOrAsOperand()), {}, {}});

  const MachineFunction *MF = MMI->getMachineFunction(F);
  // GlobalISel leaves an empty one where it gives way to the other selector.
  if (MF && MF->empty())
    MF = nullptr;
  History &Of = Functions[Index];
  Of.Passes.push_back(PassIndex);
  Of.Prints.push_back(int64_t(MF ? fingerprint(*MF) : fingerprint(F)));
  if (Opts.TraceShow.empty() ||
      Opts.TraceShow != std::to_string(PassIndex) + ":" + Of.Name)
    return;
  raw_string_ostream OS(Shown);
  if (MF)
    printMIR(OS, *MMI, *MF);
  else
    F.print(OS);
}

Error Tracer::finish(Module &) {
  json::Array Histories;
  for (const History &Of : Functions)
    Histories.push_back(json::Object{
        {"name", Of.Name}, {"passes", Of.Passes}, {"prints", Of.Prints}});
  return appendRecord(Opts.TraceFile,
                      json::Object{{"passes", Passes},
                                   {"functions", std::move(Histories)},
                                   {"shown", toJSONText(Shown)}});
}

std::unique_ptr<Inspector> passport::createTracer(const InspectOptions &Opts) {
  return std::make_unique<Tracer>(Opts);
}
