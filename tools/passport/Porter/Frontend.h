// Runs clang's front end in this process.

#ifndef PASSPORT_PORTER_FRONTEND_H
#define PASSPORT_PORTER_FRONTEND_H

#include "Porter/TextFile.h"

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

  std::string All, First;
};

/// Calls \p Use on the first of \p Files, parsed, which messages call \p Name.
/// Code for debug builds is parsed too, and the bodies of the headers'
/// functions are not.
llvm::Error parse(llvm::ArrayRef<TextFile> Files, llvm::StringRef Name,
                  const CompileFlags &How,
                  llvm::function_ref<llvm::Error(Source &)> Use);

/// Compiles the first of \p Files as if all were on disk.
llvm::Error checkCompiles(llvm::ArrayRef<TextFile> Files,
                          const CompileFlags &How);

} // namespace passport::porter

#endif // PASSPORT_PORTER_FRONTEND_H
