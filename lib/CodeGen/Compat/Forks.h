// Copies of this process, each of which works out one result and exits.

#ifndef PASSPORT_COMPAT_FORKS_H
#define PASSPORT_COMPAT_FORKS_H

#include "llvm/Support/Error.h"
#include <deque>
#include <type_traits>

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
      abandon();
  }

  /// Returns twice, as isChild tells. \p Result is filled by the time that
  /// `wait` returns. It fails if the process has ever had a second thread.
  template <typename T> llvm::Error start(T &Result) {
    static_assert(std::is_trivially_copyable_v<T>, "it goes through a pipe");
    return start(&Result, sizeof(T));
  }

  /// Fails if a child gave no result.
  llvm::Error wait(size_t UntilRunning = 0);

  bool isChild() const { return Parent != -1; }
  /// Ends a child, with none of the process's own cleaning up.
  template <typename T> [[noreturn]] void exit(const T &Result) const {
    exit(&Result, sizeof(T));
  }
  /// Ends a child that has no result, which fails its parent's `wait`.
  [[noreturn]] void abandon() const { exit(nullptr, 0); }

private:
  struct Child {
    int Process, Pipe;
    void *Result;
    size_t Size;
  };

  llvm::Error start(void *Result, size_t Size);
  [[noreturn]] void exit(const void *Result, size_t Size) const;

  unsigned Width;
  std::deque<Child> Running;
  int Parent = -1;
};

} // namespace passport

#endif // PASSPORT_COMPAT_FORKS_H
