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
  /// LLVM 22's clang++, beside which its own headers are.
  std::string Driver;
  std::string Folder;
  /// With no compiler, input or output.
  std::vector<std::string> Flags;
  /// Whether NDEBUG is defined, whatever the flags say.
  bool IsRelease = false;
};

/// Flags from a build's compile_commands.json, or the same for each file.
class FlagSource {
public:
  /// \p Build may be empty. \p Fallback names folders of headers that are
  /// searched last.
  static llvm::Expected<FlagSource>
  create(std::string Driver, llvm::StringRef Build,
         std::vector<std::string> Given, llvm::ArrayRef<std::string> Fallback);

  llvm::Expected<CompileFlags> find(llvm::StringRef Path) const;

private:
  std::string Driver;
  std::vector<std::string> Extra;
  std::shared_ptr<clang::tooling::CompilationDatabase> Database;
};

/// What clang said of a file that does not compile.
struct CompileErrors : llvm::ErrorInfo<CompileErrors> {
  static inline char ID;

  void log(llvm::raw_ostream &OS) const override { OS << All; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  /// Without its place.
  std::string getFirst() const {
    return llvm::StringRef(All).split("error: ").second.split('\n').first.str();
  }

  std::string All;
};

/// Texts that the compiler reads in place of the disk's, by resolved path.
using Overlay = std::map<std::string, std::string>;

/// Calls \p Use on the file, which messages call \p Name, if it compiles. The
/// bodies of the headers' functions are not parsed.
llvm::Error parse(llvm::StringRef Name, const Overlay &Files,
                  const CompileFlags &How,
                  llvm::function_ref<void(const Source &)> Use);

llvm::Error checkCompiles(llvm::StringRef Name, const Overlay &Files,
                          const CompileFlags &How);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_FRONTEND_H
