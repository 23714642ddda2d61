// What getAnalysisUsage says.

#ifndef PASSPORT_PORTER_READ_USAGE_H
#define PASSPORT_PORTER_READ_USAGE_H

#include "Porter/Read/Analysis.h"

namespace passport::porter {

/// C++ text, which is empty for "always".
using Condition = std::string;

struct Claim {
  Analysis Of;
  Condition When;
  clang::SourceLocation At;
};

struct Usage {
  std::vector<Claim> Required, Preserved;
  std::optional<Condition> PreservesCFG, PreservesAll;
  /// The first statement that is not understood, if any.
  const clang::Stmt *Unread = nullptr;

  const Claim *findRequired(const Analysis &A) const;
};

Usage readUsage(const Source &S, const LegacyPass &P);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_USAGE_H
