// Runs clang's front end in this process.

#ifndef PASSPORT_PORTER_READ_FRONTEND_H
#define PASSPORT_PORTER_READ_FRONTEND_H

#include "llvm/Support/Error.h"
#include <map>

namespace clang::tooling {
class CompilationDatabase;
} // namespace clang::tooling

namespace passport::porter {

class Source;

/// How one file is compiled.
struct CompileFlags {
  /// The clang++ of the library, beside which its own headers are.
  std::string Driver;
  std::string Folder;
  /// With no compiler, input or output. Code for debug builds is switched on.
  std::vector<std::string> Flags;
  /// If the flags are a build's: its compiler with all that that is given, and
  /// the object that it writes.
  std::vector<std::string> AsBuilt = {};
  std::string Object = "";
};

/// Flags from a build's compile_commands.json, or the same for each file.
struct FlagSource {
  /// \p Build is that file, or its folder.
  llvm::Error load(llvm::StringRef Build);
  llvm::Expected<CompileFlags> find(llvm::StringRef Path) const;

  std::string Driver;
  /// After the build's own.
  std::vector<std::string> Extra;
  std::shared_ptr<clang::tooling::CompilationDatabase> Database = nullptr;
};

/// Texts that the compiler reads in place of the disk's, by resolved path.
using Overlay = std::map<std::string, std::string>;

/// Returns clang's errors, or nothing if the file compiles. In that case it
/// first calls any \p Use, with a tree that lacks the bodies of the headers'
/// functions.
std::string compile(llvm::StringRef Path, const Overlay &Files,
                    const CompileFlags &How,
                    llvm::function_ref<void(const Source &)> Use = nullptr);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_FRONTEND_H
