// Why a pass is not ported.

#ifndef PASSPORT_PORTER_REFUSAL_H
#define PASSPORT_PORTER_REFUSAL_H

#include "llvm/Support/Error.h"

namespace passport::porter {

struct Refusal : llvm::ErrorInfo<Refusal> {
  static inline char ID;

  Refusal(std::string Kind, std::string Place, std::string Reason,
          std::string Remedy)
      : Kind(std::move(Kind)), Place(std::move(Place)),
        Reason(std::move(Reason)), Remedy(std::move(Remedy)) {}

  void log(llvm::raw_ostream &OS) const override {
    OS << Reason << "\n  remedy: " << Remedy;
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  /// A word by which refusals can be counted.
  std::string Kind;
  /// As in "File.cpp:12".
  std::string Place;
  std::string Reason, Remedy;
  /// The legacy analyses that must be ported first.
  std::vector<std::string> WaitsFor;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_REFUSAL_H
