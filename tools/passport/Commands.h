// The subcommands of `passport`, a file each.

#ifndef PASSPORT_TOOL_COMMANDS_H
#define PASSPORT_TOOL_COMMANDS_H

#include "Process/Startup.h"
#include "passport/Tuning.h"
#include "llvm/Support/CommandLine.h"
#include <mutex>
#include <set>

namespace passport::tool {

llvm::cl::SubCommand &getDiffCommand();
llvm::cl::SubCommand &getCheckCommand();
llvm::cl::SubCommand &getPipelineCommand();
llvm::cl::SubCommand &getStatusCommand();
llvm::cl::SubCommand &getCorpusCommand();
llvm::cl::SubCommand &getTrainCommand();
llvm::cl::SubCommand &getTuneCommand();
llvm::cl::SubCommand &getMergeCommand();
llvm::cl::SubCommand &getBenchCommand();
llvm::cl::SubCommand &getBuildCommand();
llvm::cl::SubCommand &getFlagsCommand();
llvm::cl::SubCommand &getDoctorCommand();

llvm::Expected<Status> runDiff(const Llc &Compiler);
llvm::Expected<Status> runCheck(const Llc &Compiler);
llvm::Expected<Status> runPipeline(const Llc &Compiler);
llvm::Expected<Status> runStatus(const Llc &Compiler);
llvm::Expected<Status> runCorpus(const Llc &Compiler);
llvm::Expected<Status> runTrain(const Llc &Compiler);
llvm::Expected<Status> runTune(const Llc &Compiler);
llvm::Expected<Status> runMerge(const Llc &);
llvm::Expected<Status> runBench(const Llc &Compiler);
llvm::Expected<Status> runBuild(const Llc &Compiler);
llvm::Expected<Status> runFlags(const Llc &Compiler);
llvm::Expected<Status> runDoctor(const Llc &Compiler);

/// What loads a plugin into llc, clang, flang, lld or lli. Empty for another
/// host.
std::vector<std::string> getLoadingFlags(llvm::StringRef Host,
                                         llvm::StringRef Plugin);

/// How many functions gain, and which gain most.
void printGains(const Tuning &T);

/// Collects notes from any thread, to print each once.
class Notes {
public:
  void operator()(const llvm::Twine &Text);
  void print() const;

private:
  std::mutex Lock;
  std::set<std::string> Texts;
};

} // namespace passport::tool

#endif // PASSPORT_TOOL_COMMANDS_H
