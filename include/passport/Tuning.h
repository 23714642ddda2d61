// A tuning file holds the policy that won for each function, when `passport
// tune` tried several. An entry is filed under the function's name and a hash
// of the machine code that was measured. The file spells its policies out, and
// needs no model. docs/formats.md describes it.
//
// This reads every format, and writes format 1. So it leaves out the shapes by
// which replay knows a function after a change, which `passport tune` adds
// again; and an entry that was tuned by running no longer replays.

#ifndef PASSPORT_TUNING_H
#define PASSPORT_TUNING_H

#include "passport/Model.h"
#include <map>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace passport {

struct PASSPORT_API Tuning {
  /// The label of LLVM's heuristic.
  static constexpr llvm::StringLiteral Stock = "stock";

  /// The name, quoted and escaped as in the file, and the hash.
  using Key = std::pair<std::string, uint64_t>;

  struct Entry {
    /// A label in Policies, or Stock.
    std::string Policy;
    /// How many candidates tuning was asked to try, and a hash of their set.
    unsigned Candidates = 1, Set = 0;
    /// Final scores under the heuristic and under Policy, times the function's
    /// count of calls if it has a profile.
    double Before = 0, After = 0;
  };

  std::map<Key, Entry> Functions;
  /// Each has one policy, and linear networks.
  std::map<std::string, Model> Policies;

  /// \p MF must be as the first round of allocation finds it.
  static Key getKey(const llvm::MachineFunction &MF);

  /// Adds one policy of a residual model, and returns its label, which depends
  /// on its weights alone. Fails unless the networks are linear.
  llvm::Expected<std::string> addPolicy(const Model &From, unsigned Index);

  /// Adds a function. Of two entries, that with more candidates stays, and then
  /// that with the lower score, so the order of adding does not matter.
  void add(const Key &Function, const Entry &Result);

  /// The file, without the policies that no function uses.
  std::string print() const;

  static llvm::Expected<Tuning> load(llvm::StringRef Path);
  static llvm::Expected<Tuning> parse(llvm::StringRef Text);
};

} // namespace passport

#endif // PASSPORT_TUNING_H
