// Changes all of a port's files, or none. Each is written where it lies, so its
// owner, mode and links stay. A signal waits until the last is written. Against
// SIGKILL there is a journal, which is written first and removed last, and from
// which the next port puts the old text back.

#ifndef PASSPORT_PORTER_TREE_TRANSACTION_H
#define PASSPORT_PORTER_TREE_TRANSACTION_H

#include "Porter/Write/ChangeSet.h"

namespace passport::porter {

class Transaction {
public:
  /// Waits until no other port is at work in \p Folder, and undoes any that was
  /// killed there. Call it before reading the files.
  static llvm::Expected<std::unique_ptr<Transaction>> begin(StringRef Folder);

  Transaction(const Transaction &) = delete;
  Transaction &operator=(const Transaction &) = delete;
  ~Transaction();

  /// Fails if a file is read-only, or is no longer as it was read.
  llvm::Error commit(ArrayRef<TextFile> Files) const;

private:
  Transaction(std::string Journal, int Lock)
      : Journal(std::move(Journal)), Lock(Lock) {}

  llvm::Error recover() const;

  std::string Journal;
  int Lock;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_TREE_TRANSACTION_H
