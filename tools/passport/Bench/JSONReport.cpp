// The results as JSON. docs/bench.md describes each field.

#include "Bench/Report.h"
#include "Bench/Summary.h"
#include "Run/Provenance.h"
#include "Support/JSON.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;

static json::Value orNull(uint64_t Count) {
  return Count ? json::Value(Count) : nullptr;
}

static json::Array toTexts(ArrayRef<std::string> Words) {
  return json::Array(map_range(Words, toJSONText));
}

static void writeRatios(json::OStream &J, const RunSummary &S,
                        StringRef Name = "over_stock") {
  J.attributeObject(Name, [&] {
    J.attribute("instructions", S.Instructions);
    J.attribute("data_accesses", S.Accesses);
    J.attribute("branches", S.Branches);
    J.attribute("mispredictions", S.Mispredictions);
    J.attribute("cache_misses", S.Misses);
    if (!S.Time)
      return J.attribute("time", nullptr);
    J.attribute("time", json::Object{{"median", S.Time->Median},
                                     {"low", S.Time->Low},
                                     {"high", S.Time->High},
                                     {"verdict", S.Time->getVerdict()}});
  });
}

static void writeModule(json::OStream &J, const ModuleJob &U,
                        const Compiled &M) {
  J.attribute("name", toJSONText(U.Name));
  J.attribute("group", toJSONText(U.Group));
  J.attribute("code_bytes", M.CodeBytes);
  J.attribute("compiler_instructions", orNull(M.Instructions));
  J.attribute("peak_kib", M.PeakKiB);
  J.attributeArray("functions", [&] {
    for (const FunctionScore &F : M.Functions)
      J.rawValue([&](raw_ostream &OS) {
        // A line each, as there are thousands.
        OS << json::Value(json::Object{{"function", F.Name},
                                       {"score", F.Score},
                                       {"spills", F.Spills},
                                       {"reloads", F.Reloads}});
      });
  });
}

static void writeProgram(json::OStream &J, StringRef Name, const Ran &Stock,
                         const Ran &Own) {
  J.attribute("name", Name);
  J.attribute("mismatch", Own.Mismatch.empty()
                              ? nullptr
                              : json::Value(toJSONText(Own.Mismatch)));
  J.attribute("instructions", orNull(Own.Executed.Instructions));
  J.attribute("data_accesses", orNull(Own.Executed.Accesses));
  J.attribute("seconds", Own.Seconds);
  J.attribute("layouts", Own.Layouts);
  writeRatios(J, summariseRuns(Stock, Own));
}

static void writeOutcome(json::OStream &J, const Results &All,
                         const Outcome &Of) {
  CodeSummary S = summariseCode(All, Of);
  J.attribute("name", Of.Config.Name);
  J.attribute("manager", Of.Config.NewPM ? "new" : "legacy");
  J.attribute("flags", toTexts(Of.Config.Options));
  if (!Of.Config.Build.empty())
    J.attribute("build", toJSONText(Of.Config.Build));
  J.attributeObject("sha256", [&] {
    for (const auto &[Option, Hash] : Of.Hashes)
      J.attribute(Option, Hash);
  });
  J.attribute("score", S.Score);
  J.attribute("score_of_all", S.ScoreOfAll);
  J.attribute("harmed", S.Harmed);
  J.attribute("harmed_of_all", S.HarmedOfAll);
  J.attribute("functions", S.Functions);
  J.attribute("spilling", S.Spilling);
  J.attribute("better", S.Better);
  J.attribute("worse", S.Worse);
  J.attribute("spills", S.Spills);
  J.attribute("reloads", S.Reloads);
  J.attribute("code_bytes", S.CodeBytes);
  J.attribute("compiler_instructions", orNull(S.Instructions));
  J.attribute("peak_kib", S.PeakKiB);
  J.attribute("compile_seconds", Of.CompileSeconds);
  ArrayRef<Ran> Stock = All.getStock().Programs;
  writeRatios(J, summariseRuns(Stock, Of.Programs));
  writeRatios(J, findWorstRuns(Stock, Of.Programs), "worst");
  J.attributeArray("programs", [&] {
    for (size_t I = 0; I != Stock.size(); ++I)
      J.object(
          [&] { writeProgram(J, All.Workloads[I], Stock[I], Of.Programs[I]); });
  });
  J.attributeArray("groups", [&] {
    for (StringRef Group : listGroups(All)) {
      CodeSummary Own = summariseCode(All, Of, Group);
      J.value(json::Object{{"name", toJSONText(Group)},
                           {"score", Own.Score},
                           {"spilling", Own.Spilling}});
    }
  });
  J.attributeArray("modules", [&] {
    for (size_t I = 0; I != All.Units.size(); ++I)
      J.object([&] { writeModule(J, All.Units[I], Of.Modules[I]); });
  });
}

std::string bench::toJSON(const Results &All) {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS, /*IndentSize=*/1);
  J.object([&] {
    J.attribute("format", "passport-bench");
    J.attribute("version", 1);
    J.attribute("llvm", LLVM_VERSION_STRING);
    J.attribute("versions", describeVersions());
    J.attribute("machine", describeMachine());
    J.attribute("command", toTexts(All.Command));
    if (!All.BuildCommand.empty()) {
      J.attribute("build", toJSONText(All.BuildCommand));
      J.attribute("run", toJSONText(All.RunCommand));
    }
    J.attribute("llc_flags", toTexts(All.LlcFlags));
    J.attribute("profiled", All.Profiled);
    J.attribute("lto", All.HasLTO);
    J.attribute("tuning_compiles", getTuningCompiles(All));
    J.attributeArray("costs", [&] {
      for (auto [Cost, Score] : All.Costs)
        J.value(json::Object{{"cost", Cost}, {"score", Score}});
    });
    J.attributeArray("configurations", [&] {
      for (const Outcome &Of : All.Outcomes)
        J.object([&] { writeOutcome(J, All, Of); });
    });
  });
  return Text + '\n';
}
