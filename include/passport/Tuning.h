// A tuning file holds the policy and the levers that won for each function,
// when `passport tune` tried several, and the evidence for them. It spells its
// policies out, and needs no model. docs/formats.md describes it.

#ifndef PASSPORT_TUNING_H
#define PASSPORT_TUNING_H

#include "passport/Model.h"
#include <map>
#include <optional>
#include <set>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace passport {

/// What a function's IR is like, whatever its constants, symbols and profile.
struct Shape {
  /// A hash of its instructions.
  uint64_t Kind = 0;
  /// How many it has of each of eight sorts, a byte for each.
  uint64_t Mix = 0;
};

/// A bit for each way in which a function's pipeline differs from the target's.
using LeverSet = unsigned;

/// How often a run of a function went each way at its branches and selects.
struct BranchCounts {
  /// A hash of its control flow.
  uint64_t Flow = 0;
  std::vector<uint64_t> Taken = {};
};

/// What judged an entry, from the best evidence to none.
enum class Evidence {
  /// Instructions plus data accesses, counted in a run.
  Counts,
  /// The bytes that it puts in the object, for a function that asks to be
  /// small.
  Bytes,
  /// The final score, times the function's count of calls if it has a profile.
  Score,
  /// It was not tried, and is listed so that it is not taken for a namesake.
  None,
};

struct PASSPORT_API PASSPORT_VERSIONED Tuning {
  /// The label of LLVM's heuristic.
  static constexpr llvm::StringLiteral Stock = "stock";

  /// The name, quoted and escaped as in the file, and a hash of all that the
  /// judge could tell of the code: the score sees machine code, counts only
  /// its kind, and bytes the whole module.
  using Key = std::pair<std::string, uint64_t>;

  struct Entry {
    /// A label in Policies, or Stock.
    std::string Policy;
    /// How many candidates tuning was asked to try, and a hash of their set.
    unsigned Candidates = 1, Set = 0;
    /// What the judge found under stock, and under Policy and Levers.
    double Before = 0, After = 0;
    /// An entry of format 1 has none, and is replayed only under its own key.
    std::optional<Shape> Code = std::nullopt;
    LeverSet Levers = 0;
    Evidence By = Evidence::Score;
    /// For the lever `weights`, and otherwise empty.
    BranchCounts Branches = {};

    bool isStock() const { return Policy == Stock && !Levers; }
    bool wasTried() const { return By != Evidence::None; }
    double getGain() const { return Before - After; }
    double getRatio() const { return Before > 0 ? After / Before : 1; }
    /// The better evidence wins, and then the greater share saved, since two
    /// runs need not be of one length. The order is total.
    bool isBetterThan(const Entry &Other) const;
  };

  std::map<Key, Entry> Functions;
  /// Each has one policy, and linear networks.
  std::map<std::string, Model> Policies;
  /// The releases of LLVM, and the triples, that the entries were tuned for.
  std::set<std::string> Releases = {}, Targets = {};
  /// K and N of each shard that it holds, until it holds them all. K is 0 for
  /// one whose time ran out.
  std::set<std::pair<unsigned, unsigned>> Shards = {};

  /// \p MF must be as the first round of allocation finds it.
  static Key getKey(const llvm::MachineFunction &MF);

  /// Adds one policy of a residual model, and returns its label, which depends
  /// on its weights alone. Fails unless the networks are linear.
  llvm::Expected<std::string> addPolicy(const Model &From, unsigned Index);

  /// Of two entries, the better stays, so the order of adding does not matter.
  void add(const Key &Function, const Entry &Result);
  /// Adds all that \p Other holds.
  void merge(const Tuning &Other);

  /// A function's name and kind. Its entries are one source's, compiled in
  /// several ways, as for a static and a shared library.
  using Identity = std::pair<std::string, uint64_t>;
  static Identity identify(const Key &Function, const Entry &Result) {
    return {Function.first, Result.Code ? Result.Code->Kind : Function.second};
  }
  /// For each function, the entry that was tried and gains most, or any other.
  std::map<Identity, const Entry *> listDistinct() const;

  /// Whether some of it was tuned by running.
  bool hasRun() const;

  /// The file, in the latest format, without the policies that no function
  /// uses.
  std::string print() const;

  static llvm::Expected<Tuning> load(llvm::StringRef Path);
  static llvm::Expected<Tuning> parse(llvm::StringRef Text);
};

} // namespace passport

#endif // PASSPORT_TUNING_H
