#include "Train/CountedTraining.h"
#include "Model/ModelFiles.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Train/History.h"
#include "absl/strings/str_format.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Expected<std::vector<Workload>> readWorkloads(const CountedRequest &R) {
  if (Error E = readManifests(R.Manifest, R.Validation).takeError())
    return E;
  Expected<std::vector<Workload>> All = readManifest(R.Manifest);
  if (!All)
    return All;
  for (const Workload &W : *All)
    if (!W.ProfileArguments)
      return fileError(R.Manifest, quote(W.Name) + " has no profile_arguments, "
                                                   "which training needs");
  if (all_of(*All, [&](const Workload &W) {
        return is_contained(R.Validation, W.Name);
      }))
    return createStringError("--validation leaves no workload to train on");
  return All;
}

static void print(ArrayRef<CountedProgram> Programs, bool Profiled,
                  const Rules &Chosen) {
  outs() << (Profiled ? "with a profile" : "with no profile");
  for (auto [I, Policy] : enumerate(Chosen))
    outs() << (I ? "; " : ": ") << describe(Flow(I)) << ", "
           << (!Policy   ? "the model's choice"
               : *Policy ? "policy " + std::to_string(*Policy)
                         : "LLVM's heuristic");
  outs() << '\n';
  for (const CountedProgram &P : Programs) {
    if (P.IsProfiled != Profiled)
      continue;
    Cost Before = P.foresee({}), After = P.foresee(Chosen);
    outs() << absl::StrFormat("  %-10s  %-12s  %.4f / %.4f, from %.4f / %.4f\n",
                              P.Validates ? "validation" : "training", P.Name,
                              After.Code, After.Data, Before.Code, Before.Data);
  }
}

Error passport::tool::trainByCounts(const CountedRequest &Request,
                                    const CompileJob &Llc) {
  Triple Host(sys::getProcessTriple());
  Expected<Model> Base = Model::load(Request.Base);
  if (Error E = Base ? checkTakesRules(*Base, Host) : Base.takeError())
    return fileError(Request.Base, std::move(E));
  Expected<std::string> BaseBytes = readFile(Request.Base);
  if (!BaseBytes)
    return BaseBytes.takeError();
  Expected<std::vector<Workload>> Workloads = readWorkloads(Request);
  if (!Workloads)
    return Workloads.takeError();
  Expected<Checkpoint> Store = Checkpoint::open(Request.Checkpoint);
  if (!Store)
    return Store.takeError();

  std::vector<CountedProgram> Programs(2 * Workloads->size());
  auto Count = [&](size_t I) -> Error {
    const Workload &W = (*Workloads)[I / 2];
    if (Error E = countPolicies(W, /*Profiled=*/I % 2, *Base, Llc, *Store)
                      .moveInto(Programs[I]))
      return createStringError("workload " + quote(W.Name) + ": " +
                               toString(std::move(E)));
    Programs[I].Validates = Request.Validation.empty()
                                ? I / 2 % 4 == 3
                                : is_contained(Request.Validation, W.Name);
    return Error::success();
  };
  if (Error E = runInParallel("counting", Programs.size(), Request.Jobs, Count))
    return E;

  Rules Guessed = chooseRules(Programs, /*Profiled=*/false);
  Rules Profiled = chooseRules(Programs, /*Profiled=*/true);
  std::string Bytes = serialise(addRules(*Base, Host, Guessed, Profiled));
  if (Error E = writeFile(Request.Result, Bytes))
    return E;
  if (Error E =
          writeFile(Request.History, printHistory(Programs, Guessed, Profiled,
                                                  *BaseBytes, Bytes)))
    return E;
  outs() << "executed instructions / data accesses, over stock's\n";
  print(Programs, /*Profiled=*/false, Guessed);
  print(Programs, /*Profiled=*/true, Profiled);
  outs() << "wrote " << quote(Request.Result) << " and "
         << quote(Request.History) << '\n';
  return Error::success();
}
