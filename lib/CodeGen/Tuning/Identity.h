// How a tuning file knows a function again: by its name, less the numbers that
// compilers add, and by the shape of its IR. Any policy is legal for any
// function, and levers are checked on the function itself, so a false match
// costs speed and never correctness.

#ifndef PASSPORT_TUNING_IDENTITY_H
#define PASSPORT_TUNING_IDENTITY_H

#include "passport/Tuning.h"

namespace llvm {
class Function;
} // namespace llvm

namespace passport {

/// \p F must be as code generation finds it.
Shape measureShape(const llvm::Function &F);

/// The name in the key of the function that has this symbol.
std::string getKeyName(llvm::StringRef Symbol);

/// The symbol that a name of either format stands for.
std::string getSymbol(llvm::StringRef Name);

/// \p KeyName with its UTF-8 left as it is, as format 2 has it.
std::string getReadableName(llvm::StringRef KeyName);

/// The reverse of that.
std::string getEscapedName(llvm::StringRef Name);

/// \p Name without its quotes, and without the ".N" by which LTO and cloning
/// tell namesakes apart.
llvm::StringRef getStem(llvm::StringRef Name);

/// The share of their instructions that two functions could have in common, by
/// their sorts: from 0 to 1.
double getLikeness(const Shape &A, const Shape &B);

/// How alike a changed function must be to keep its entry.
constexpr double LeastLikeness = 0.8;

/// As in "KIND/MIX".
std::string printShape(const Shape &Code);
std::optional<Shape> parseShape(llvm::StringRef Text);

} // namespace passport

#endif // PASSPORT_TUNING_IDENTITY_H
