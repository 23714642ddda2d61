#ifndef PASSPORT_RUN_PROGRAM_H
#define PASSPORT_RUN_PROGRAM_H

#include "Process/Llc.h"
#include "Run/Manifest.h"

namespace passport {

/// A program that can be built again and again, under other tuning files.
class Program {
public:
  virtual ~Program() = default;

  /// Builds it as stock does, and gives the files of its modules as code
  /// generation finds them. They last as long as this object.
  virtual llvm::Expected<std::vector<std::string>> buildStock() = 0;

  /// The file leaves to stock all modules but the \p Changed ones. The result
  /// says why a compiler failed, or is empty.
  virtual llvm::Expected<std::string>
  rebuild(llvm::StringRef TuningFile, llvm::ArrayRef<size_t> Changed) = 0;

  /// For messages; empty if it is the only one.
  std::string Name;
  /// What runs it, and where. These are known once it is built.
  std::vector<std::string> Command;
  std::string Folder = ".";
  /// All else that its counts depend on, beside its modules.
  std::vector<std::string> Recipe;
};

/// It runs with \p Arguments, whatever it is profiled with.
std::unique_ptr<Program> makeProgram(const Workload &W,
                                     llvm::ArrayRef<std::string> Arguments,
                                     bool Profiled, tool::Llc Compiler,
                                     unsigned Jobs);

/// The modules that \p Paths name, linked with \p LinkFlags. The shell command
/// \p Run finds the result in $PROGRAM.
llvm::Expected<std::unique_ptr<Program>>
makeProgram(llvm::ArrayRef<std::string> Paths,
            llvm::ArrayRef<std::string> LinkFlags, llvm::StringRef Run,
            tool::Llc Compiler, unsigned Jobs);

} // namespace passport

#endif // PASSPORT_RUN_PROGRAM_H
