// Copies of this process, each of which works out one result and exits.

#ifndef PASSPORT_COMPAT_FORKS_H
#define PASSPORT_COMPAT_FORKS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <deque>

namespace passport {

class Forks {
public:
  /// At most \p Width run at once.
  explicit Forks(unsigned Width) : Width(Width) {}

  Forks(const Forks &) = delete;
  Forks &operator=(const Forks &) = delete;
  /// A child that has given no result must not go on into the host's code.
  ~Forks() {
    if (isChild())
      exit({});
  }

  /// Returns twice, as isChild tells. \p Result is filled by the time that
  /// `wait` returns. It fails if the process has ever had a second thread.
  llvm::Error start(llvm::MutableArrayRef<char> Result);

  /// Fails if a child gave no result.
  llvm::Error wait(size_t UntilRunning = 0);

  bool isChild() const { return Parent != -1; }
  /// Ends a child, with none of the process's own cleaning up.
  [[noreturn]] void exit(llvm::ArrayRef<char> Result) const;

private:
  struct Child {
    int Process, Pipe;
    llvm::MutableArrayRef<char> Result;
  };

  unsigned Width;
  std::deque<Child> Running;
  int Parent = -1;
};

} // namespace passport

#endif // PASSPORT_COMPAT_FORKS_H
