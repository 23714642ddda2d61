// One way to compile a case. `diff` compares two or three of these, and `check`
// uses one for each manager.

#ifndef PASSPORT_DIFF_SIDE_H
#define PASSPORT_DIFF_SIDE_H

#include "Diff/Case.h"
#include "Process/Llc.h"

namespace passport::tool {

/// An error that is a finding: the compiler crashed, or did not end.
class Breakdown : public llvm::ErrorInfo<Breakdown> {
public:
  static inline char ID;
  Breakdown(bool IsHang, std::string Message, std::string Errors)
      : IsHang(IsHang), Message(std::move(Message)), Errors(std::move(Errors)) {
  }
  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  bool IsHang;
  /// One line, and all that the compiler said.
  std::string Message, Errors;
};

struct Side {
  /// As in "legacy", for a diff; and as in "under the legacy pass manager".
  std::string Label, Phrase;

  /// llc with Passport, under that manager.
  std::optional<Llc> Compiler = std::nullopt;
  Manager Under = Manager::Legacy;
  /// Leaves Passport out too, unless a compilation needs one of its flags.
  bool IsStock = false;

  /// Or else a command of the user's, which writes assembly.
  std::vector<std::string> Command = {};
  bool IsClang = false;

  static Side forManager(const Llc &Compiler, Manager Under);
  /// It runs the program once, to see whether it is llc or clang.
  static llvm::Expected<Side> forCommand(llvm::StringRef Label,
                                         llvm::StringRef Text,
                                         llvm::ArrayRef<std::string> Flags);

  /// Whether the compiler ends with an error, and does not break down.
  bool refuses(const Case &C) const;

  /// \p Extra are LLVM's options. It fails unless the compiler succeeds.
  llvm::Expected<Output> run(const Case &C,
                             llvm::ArrayRef<std::string> Extra = {}) const;
};

} // namespace passport::tool

#endif // PASSPORT_DIFF_SIDE_H
