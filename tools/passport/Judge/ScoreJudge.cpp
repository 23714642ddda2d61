#include "Judge/ScoreJudge.h"
#include "Process/ScratchFile.h"
#include "Support/Files.h"

using namespace llvm;
using namespace passport;

Expected<std::vector<TrialRecord>> ScoreJudge::measure(const CompileJob &Job,
                                                       StringRef Report) const {
  ScratchFile ModelFile, Spare;
  std::string Path =
      makeAbsolute(Report.empty() ? Spare.getPath() : Report.str());
  std::vector<std::string> Options = {"-passport-trials=" + Path,
                                      "-passport-trials-jobs=" +
                                          std::to_string(Jobs)};
  if (!Policies.empty()) {
    ModelFile.write(Policies);
    append_values(Options, "-regalloc-enable-advisor=release",
                  "-regalloc-model=" + makeAbsolute(ModelFile.getPath()));
  }
  if (!Known.empty())
    Options.push_back("-passport-tuning=" + makeAbsolute(Known));
  if (AsSearch)
    Options.emplace_back("-passport-trials-as-search");
  if (Deadline != absl::InfiniteFuture())
    Options.push_back(
        "-passport-trials-until=" +
        std::to_string(absl::ToTimeT(Deadline + absl::Milliseconds(999))));
  // The two managers give the same code, and forking costs less under this.
  if (Error E = Job.with(Options)
                    .under(Manager::Legacy)
                    .writing("null")
                    .run()
                    .takeError())
    return E;
  return readTrialRecords(Path);
}
