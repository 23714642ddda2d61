// Finds why one case gives other output under the new manager. A pass is blamed
// only for what a compilation showed:
//
//  - An optional pass is turned off with -opt-disable. If the output changes,
//    it is a cause, and the inquiry goes on without it, to find the next.
//  - Otherwise the function must be the same on both sides just before the
//    pass, differ just after it, and never be the same again.
//  - A twin that differs is run once more from a file, with no analysis at
//    hand, to learn whether its own code or an earlier pass is at fault.
//  - A twin that crashes is given the legacy pipeline's code, likewise.

#ifndef PASSPORT_AUDIT_INQUIRY_H
#define PASSPORT_AUDIT_INQUIRY_H

#include "Audit/Subject.h"
#include "Diff/Survey.h"

namespace passport::audit {

struct Cause {
  /// A fate's name, or another word of the table in docs/auditing.md.
  std::string Kind;
  std::string Pass, Message;
  /// What it may do to a program, from the least.
  enum Harm { Comments, Worse, MayBeWrong, Fails } Effect = MayBeWrong;
  /// The first lines that differ, or what llc said as it failed.
  std::string Lines = "";
};

struct Outcome {
  tool::Verdict Is;
  /// At least one, unless it passed, or says nothing of the new pipeline.
  std::vector<Cause> Causes;
  /// Whether the outputs were seen to be equal without those causes.
  bool IsWhole = false;
  unsigned Compiles = 0;
};

Outcome inquire(const Subject &Llc, const tool::Case &C);

} // namespace passport::audit

#endif // PASSPORT_AUDIT_INQUIRY_H
