// The one way in which the command runs a compiler. A process of its own keeps
// a faulty pass from taking the command down with it.

#ifndef PASSPORT_TOOLCHAIN_COMPILEJOB_H
#define PASSPORT_TOOLCHAIN_COMPILEJOB_H

#include "Process/Process.h"
#include "llvm/Support/JSON.h"
#include <mutex>
#include <set>

namespace passport {

/// LLVM's tools, and what is loaded into them. All paths are absolute.
struct Toolchain {
  std::string Folder;
  /// This command, and Passport's plugin.
  std::string Self, Passport;
  /// Other people's.
  std::vector<std::string> Plugins;

  std::string getPath(llvm::StringRef Tool) const {
    return Folder + "/" + Tool.str();
  }
  /// What loads all the plugins into llc, clang, flang or lld. Empty for
  /// another host.
  std::vector<std::string> getLoadingFlags(llvm::StringRef Host) const;
};

enum class Manager { Legacy, New };

/// As in "the new pass manager".
llvm::StringRef describe(Manager Which);

/// Why a job failed, on one line.
class CompileError : public llvm::ErrorInfo<CompileError> {
public:
  enum Kind { Refusal, Crash, Hang };
  static inline char ID;

  CompileError(Kind Is, std::string Message, std::string Errors)
      : Is(Is), Message(std::move(Message)), Errors(std::move(Errors)) {}

  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  /// This tells a crash even after fileError.
  std::error_code convertToErrorCode() const override;

  Kind Is;
  /// The second is all that the compiler said.
  std::string Message, Errors;
};

struct CompileJob {
  Toolchain Tools;
  /// LLVM's and Passport's. They follow Flags, and so win; clang gets each by
  /// -mllvm.
  std::vector<std::string> Options = {};
  bool IsClang = false;
  /// The host's own. Clang's may name its input.
  std::vector<std::string> Flags = {};
  /// With none, llc reads an empty module.
  std::string Input = "";
  /// Each is left to Flags if it is empty. Only llc takes a type of file.
  std::string Output = "-", FileType = "";
  /// The manager that must say that it ran.
  std::optional<Manager> Under = std::nullopt;
  /// No plugin is loaded.
  bool IsStock = false;
  /// A compiler in place of the toolchain's, and the folder in which it runs.
  std::string Program = "", Folder = "";
  /// How long it may take, unless this is 0.
  unsigned Seconds = 0;
  /// What its errors start with.
  std::string Label = "";

  bool hasOption(llvm::StringRef Name) const;
  /// Each gives a copy with that change.
  CompileJob with(llvm::ArrayRef<std::string> MoreOptions) const;
  CompileJob under(Manager Which) const;
  CompileJob writing(llvm::StringRef Type,
                     llvm::StringRef File = "/dev/null") const;

  std::vector<std::string> getCommand() const;
  /// Fails with a CompileError if the compiler does, or if another manager ran.
  llvm::Expected<passport::Output> run() const;
};

/// Hours of work on many modules must not be lost to one that crashes LLVM. Bad
/// input is another matter, and still ends a run.
class Crashes {
public:
  /// Keeps \p E and gives success if it is a crash. Any thread may call it.
  llvm::Error skip(llvm::Error E);
  bool any() const { return !Messages.empty(); }
  /// Warns of each. If all \p Attempts crashed, it is an error after all.
  llvm::Error report(size_t Attempts) const;

private:
  std::mutex Lock;
  std::multiset<std::string> Messages;
};

/// The modules that \p Paths name: files, and the .ll, .bc and .mir files under
/// folders, in sorted order. \p WithSources adds C and C++ files.
llvm::Expected<std::vector<std::string>>
findInputs(llvm::ArrayRef<std::string> Paths, bool WithSources = false);

} // namespace passport

#endif // PASSPORT_TOOLCHAIN_COMPILEJOB_H
