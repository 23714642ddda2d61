#include "Train/History.h"
#include "Run/Provenance.h"
#include "Support/JSON.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;

static std::string finish(json::Object Fields, StringRef ModelBytes) {
  Fields["format"] = "passport-training";
  Fields["version"] = 1;
  Fields["versions"] = describeVersions();
  Fields["model"] = hashBytes(ModelBytes);
  return formatv("{0:1}\n", json::Value(std::move(Fields)));
}

static json::Value describe(const Standing &S) {
  if (!S.Functions)
    return nullptr;
  return json::Object{
      {"functions", S.Functions}, {"score", S.Score}, {"harmed", S.Worse}};
}

std::string passport::printHistory(ArrayRef<Progress> Points,
                                   const TrainingOptions &Opts,
                                   StringRef ModelBytes) {
  json::Array Rounds;
  for (const Progress &P : Points)
    Rounds.push_back(json::Object{{"round", P.Round},
                                  {"training", ::describe(P.Training)},
                                  {"validation", ::describe(P.Validation)}});
  return finish(json::Object{{"by", "score"},
                             {"seed", Opts.Seed},
                             {"probes", Opts.Probes},
                             {"validation", json::Array(map_range(
                                                Opts.Validation, toJSONText))},
                             {"rounds", std::move(Rounds)}},
                ModelBytes);
}

static json::Object describe(Cost Over) {
  return json::Object{{"instructions", Over.Code},
                      {"data_accesses", Over.Data}};
}

std::string passport::printHistory(ArrayRef<CountedProgram> Programs,
                                   const Rules &Guessed, const Rules &Profiled,
                                   StringRef BaseBytes, StringRef ModelBytes) {
  json::Array Chosen, Counted;
  for (bool HasProfile : {false, true})
    for (auto [I, Policy] : enumerate(HasProfile ? Profiled : Guessed))
      Chosen.push_back(json::Object{{"profiled", HasProfile},
                                    {"functions", describe(Flow(I))},
                                    {"policy", Policy}});
  for (const CountedProgram &P : Programs)
    Counted.push_back(json::Object{
        {"name", P.Name},
        {"profiled", P.IsProfiled},
        {"validates", P.Validates},
        {"before", ::describe(P.foresee({}))},
        {"after", ::describe(P.foresee(P.IsProfiled ? Profiled : Guessed))}});
  return finish(json::Object{{"by", "counts"},
                             {"from", hashBytes(BaseBytes)},
                             {"rules", std::move(Chosen)},
                             {"programs", std::move(Counted)}},
                ModelBytes);
}
