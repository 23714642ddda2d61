#include "Build/ShellBuild.h"
#include "Build/Account.h"
#include "Run/Meters.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

Error ShellBuild::check() const {
  if (Outcome.Status)
    return createStringError("the build failed: " + Failure);
  Account Told(Build, Outcome, /*Saves=*/true);
  std::string Why = Told.explainFailure();
  if (Why.empty() && Outcome.Records.empty() && !Outcome.Hits.Unknown)
    Why = "it compiled only configure's probes";
  return Why.empty() ? Error::success()
                     : createStringError("in the build, " + Why);
}

Expected<ShellBuild> passport::tool::runShellBuild(StringRef Command,
                                                   BuildRequest Request,
                                                   const Llc &Compiler) {
  // Valgrind may give up on debug information that is newer than itself.
  Request.ClangFlags.emplace_back("-fdebug-default-version=4");
  Expected<AdvisedBuild> Build = AdvisedBuild::prepare(Request, Compiler);
  if (!Build)
    return Build.takeError();
  ScratchFile Log;
  Expected<BuildOutcome> Outcome = Build->run(
      {"/bin/sh", "-c", R"(exec /bin/sh -c "$1" </dev/null >"$0" 2>&1)",
       Log.getPath(), Command.str()});
  if (!Outcome)
    return Outcome.takeError();
  std::string Failure =
      Outcome->Status ? describeFailure({Outcome->Status, "", Log.read()}) : "";
  return ShellBuild{std::move(*Build), std::move(*Outcome), Failure};
}
