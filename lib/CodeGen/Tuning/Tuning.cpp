// The public Tuning, in terms of the whole table.

#include "Tuning/TuningTable.h"

using namespace llvm;
using namespace passport;

void Tuning::add(const Key &Function, const Entry &Result) {
  Entry &Old = Functions.try_emplace(Function, Result).first->second;
  if (TuningTable::Entry{Result}.isBetterThan({Old}))
    Old = Result;
}

std::string Tuning::print() const {
  TuningTable Whole;
  Whole.Policies = Policies;
  for (const auto &[Function, Result] : Functions)
    Whole.add(Function, {Result});
  return Whole.print();
}

static Expected<Tuning> narrow(Expected<TuningTable> Whole) {
  if (!Whole)
    return Whole.takeError();
  return Tuning{{Whole->Functions.begin(), Whole->Functions.end()},
                std::move(Whole->Policies)};
}

Expected<Tuning> Tuning::parse(StringRef Text) {
  return narrow(TuningTable::parse(Text));
}

Expected<Tuning> Tuning::load(StringRef Path) {
  return narrow(TuningTable::load(Path));
}
