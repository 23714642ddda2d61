#include "Diff/SideCounts.h"
#include "Toolchain/Subcommand.h"
#include "absl/strings/str_format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runPipeline;
static Subcommand Command("pipeline",
                          "List each pass, native or adapted and why, as in: "
                          "passport pipeline -- -O2 -mtriple=aarch64",
                          runPipeline);
static cl::opt<bool> AsJSON("json", cl::sub(Command),
                            cl::desc("Print JSON, analyses included"));
static cl::opt<bool> WithAnalyses("analyses", cl::sub(Command),
                                  cl::desc("List the analyses too"));

static Expected<Status> runPipeline(const CompileJob &Llc) {
  Expected<json::Object> Plan = readPlan(Llc);
  if (!Plan)
    return Plan.takeError();
  if (AsJSON) {
    outs() << formatv("{0:2}\n", json::Value(std::move(*Plan)));
    return Clean;
  }

  for (const json::Value &Step : *Plan->getArray("steps")) {
    const json::Object &S = *Step.getAsObject();
    if (S.getBoolean("analysis") == true && !WithAnalyses)
      continue;
    std::string Name(2 * S.getInteger("depth").value_or(0), ' ');
    StringRef Kind = textOf(S, "kind");
    if (Kind.consume_front("each-")) {
      outs() << Name << "for each " << Kind << ":\n";
      continue;
    }
    std::string Row =
        absl::StrFormat("%-44s %-8s %s", Name + textOf(S, "name").str(),
                        textOf(S, "side").str(), textOf(S, "reason").str());
    outs() << StringRef(Row).rtrim() << '\n';
  }
  SideCounts Count(*Plan);
  outs() << textOf(*Plan, "target") << ": " << Count.Native << " native, "
         << Count.getAdapted() << " adapted\n";
  return Clean;
}
