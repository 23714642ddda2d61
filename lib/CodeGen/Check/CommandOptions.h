#ifndef PASSPORT_CHECK_COMMANDOPTIONS_H
#define PASSPORT_CHECK_COMMANDOPTIONS_H

#include <optional>
#include <string>
#include <vector>

namespace passport {

enum class CheckMode {
  /// See ClaimChecks.h and ResultChecks.h.
  Claims,
  /// See RequestChecks.h. The second hides what the legacy pass requires.
  Requests,
  EmptyCache,
};

struct BuildOptions {
  /// Where to report to `passport build`; empty outside it.
  std::string Folder;
  /// From the host's command line. Only a linker has an output and a ThinLTO
  /// cache, and only flang is known to end with its source.
  bool IsLinker = false;
  std::string Output, Cache, LastWord;
  std::vector<std::string> LLVMOptions;
};

/// What is asked of the plugin beyond the public Options.
struct CommandOptions {
  CheckMode Mode = CheckMode::Claims;
  /// A file that gets how many functions each of these passes changed.
  std::string ActivityFile;
  std::vector<std::string> ActivityPasses;
  /// A pass to which every function is to look optnone.
  std::string OptNonePass;
  /// -passport-search.
  bool Searches = false;
  /// The values of -passport-idle, -passport-idle-assume and -passport-forgo.
  std::optional<std::string> Idle = std::nullopt;
  std::vector<std::string> AssumedIdle = {}, Forgone = {};
  /// See Scrutiny.
  bool IsUnaided = false;
  /// For the claims: "" to add no analysis that changes what a pass does,
  /// "none" to add every one, or the name of one to keep from the pass.
  std::string Without = "";
  BuildOptions Build = {};
};

} // namespace passport

#endif // PASSPORT_CHECK_COMMANDOPTIONS_H
