// What `diff`, `check` and `audit` share: their options, running over many
// cases at once, and reporting in the order of the inputs.

#ifndef PASSPORT_DIFF_SURVEY_H
#define PASSPORT_DIFF_SURVEY_H

#include "Diff/Activity.h"
#include "Diff/Side.h"
#include "llvm/Support/CommandLine.h"

namespace passport::tool {

struct CaseOptions {
  /// A command that \p Watches no passes may go without inputs too.
  explicit CaseOptions(llvm::cl::SubCommand &Command, bool Watches = true);

  llvm::cl::list<std::string> Paths, Passes;
  llvm::cl::opt<bool> Lit, AsJSON;
  llvm::cl::opt<unsigned> Jobs, Timeout;

  llvm::Expected<std::vector<Case>> findCases(bool WithSources = false) const;
  /// The passes to watch, as the plugin takes them: those of --pass, or else
  /// those of the plugins, or else \p Otherwise.
  std::string getWatched(const CompileJob &Llc,
                         llvm::StringRef Otherwise) const;
};

struct Verdict {
  enum Kind { Passed, Failed, Crash, Hang, Trouble, Skipped, NumKinds };
  Kind Is = Passed;
  /// One line, for any but a case that passed; and more lines to go under it.
  std::string Message, Details;
  /// More for the JSON.
  llvm::json::Object Fields;
  Activity Watched;

  /// Settles it for a compilation that failed. A RUN: line that every side
  /// refuses may be skipped: it was written for another LLVM.
  void fail(llvm::Error E, bool MaySkip = false);
};

class Survey {
public:
  /// The words for Passed and Failed in the JSON.
  Survey(const CaseOptions &Opts, llvm::StringRef Passed,
         llvm::StringRef Failed)
      : Opts(Opts),
        Words{Passed, Failed, "crash", "hang", "trouble", "skipped"} {}

  /// Calls \p Judge on any thread, with each case's index. \p Settle is then
  /// called in order, just before the verdict is shown.
  void run(llvm::StringRef Label, llvm::ArrayRef<Case> Cases,
           llvm::function_ref<Verdict(size_t)> Judge,
           llvm::function_ref<void(size_t, Verdict &)> Settle = nullptr);

  /// Prints the JSON, with \p Fields; or the watched passes, and \p Summary.
  void finish(llvm::StringRef Format, const llvm::Twine &Summary,
              llvm::json::Object Fields = {});

  /// As in ", 1 crashed, 2 skipped".
  std::string describeRest() const;

  unsigned Counts[Verdict::NumKinds] = {};
  Activity Watched;

private:
  void show(const Case &C, Verdict &V);

  const CaseOptions &Opts;
  llvm::StringRef Words[Verdict::NumKinds];
  llvm::json::Array Records;
};

} // namespace passport::tool

#endif // PASSPORT_DIFF_SURVEY_H
