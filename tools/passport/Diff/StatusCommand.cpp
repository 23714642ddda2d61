#include "Diff/SideCounts.h"
#include "Toolchain/Subcommand.h"
#include "absl/container/btree_set.h"
#include "absl/strings/str_format.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runStatus;
static Subcommand Command("status",
                          "Show the port's progress for every target, as in: "
                          "passport status -- -O2",
                          runStatus);

static Expected<Status> runStatus(const CompileJob &Llc) {
  InitializeAllTargetInfos();
  absl::btree_set<std::string> Names;
  for (const Target &T : TargetRegistry::targets())
    Names.insert(T.getName());

  outs() << absl::StrFormat("%-12s %7s %10s %8s %7s\n", "target", "native",
                            "held back", "no twin", "share");
  Status Result = Clean;
  for (const std::string &Name : Names) {
    // With no system, every target takes its plainest form.
    Expected<json::Object> Plan =
        readPlan(Llc.with({"-mtriple=unknown", "-march=" + Name}));
    if (!Plan) {
      printError(createStringError(Name + ": " + toString(Plan.takeError())));
      Result = Trouble;
      continue;
    }
    SideCounts Count(*Plan);
    outs() << absl::StrFormat("%-12s %7d %10d %8d %6.0f%%\n", Name,
                              Count.Native, Count.HeldBack, Count.Unported,
                              100.0 * Count.Native /
                                  (Count.Native + Count.getAdapted()));
  }
  return Result;
}
