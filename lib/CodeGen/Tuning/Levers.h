// A lever is one way in which a function's pipeline may differ from the
// target's. Each changes the pressure on registers. LeverHazards.h says where
// one may be pulled.

#ifndef PASSPORT_TUNING_LEVERS_H
#define PASSPORT_TUNING_LEVERS_H

#include "passport/Tuning.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace passport {

struct PipelineLever {
  /// As tuning files spell it.
  llvm::StringLiteral Name;
  /// The optional pass that it leaves out, by legacy name; or empty, for the
  /// lever that splits critical edges.
  llvm::StringLiteral Omits;
};

llvm::ArrayRef<PipelineLever> getLevers();

/// A lever's bit is at its position in getLevers.
inline LeverSet getEveryLever() { return (1U << getLevers().size()) - 1; }

/// As in "+no-lsr+split-edges".
std::string printLevers(LeverSet Pulled);
llvm::Expected<LeverSet> parseLevers(llvm::StringRef Text);

} // namespace passport

#endif // PASSPORT_TUNING_LEVERS_H
