// All that a tuning file of format 3 holds. The public Tuning is the part of
// this that format 1 has.

#ifndef PASSPORT_TUNING_TUNINGTABLE_H
#define PASSPORT_TUNING_TUNINGTABLE_H

#include "Tuning/Identity.h"
#include "Tuning/Levers.h"
#include <set>

namespace passport {

struct TuningTable {
  struct Entry : Tuning::Entry {
    /// An entry of format 1 has none, and is replayed only under its own key.
    std::optional<Shape> Code = std::nullopt;
    LeverSet Levers = 0;
    /// Whether Before and After are counts from a run, and not scores. Its key
    /// then has its kind in place of a hash of machine code.
    bool IsCounted = false;

    bool isStock() const { return Policy == Tuning::Stock && !Levers; }
    double getGain() const { return Before - After; }
    /// Counts win, then more candidates, and then the lower score. The order is
    /// total.
    bool isBetterThan(const Entry &Other) const;
  };

  /// By the name and the machine code that was measured.
  std::map<Tuning::Key, Entry> Functions;
  std::map<std::string, Model> Policies;
  /// The releases of LLVM, and the triples, that the entries were tuned for.
  std::set<std::string> Releases, Targets;
  /// K and N of each shard that it holds, until it holds them all. K is 0 for
  /// one whose time ran out.
  std::set<std::pair<unsigned, unsigned>> Shards;

  /// Of two entries, the better stays, so the order of adding does not matter.
  void add(const Tuning::Key &Function, const Entry &Result);

  /// A function's name and kind. Its entries are one source's, compiled in
  /// several ways, as for a static and a shared library.
  using Identity = std::pair<std::string, uint64_t>;
  static Identity identify(const Tuning::Key &Function, const Entry &Result) {
    return {Function.first, Result.Code ? Result.Code->Kind : Function.second};
  }
  /// For each function, the entry that gains most.
  std::map<Identity, const Entry *> listDistinct() const;

  /// The file, without the policies that no function uses. It is in the first
  /// format that can hold it.
  std::string print() const;

  static llvm::Expected<TuningTable> load(llvm::StringRef Path);
  static llvm::Expected<TuningTable> parse(llvm::StringRef Text);
};

} // namespace passport

#endif // PASSPORT_TUNING_TUNINGTABLE_H
