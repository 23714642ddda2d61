// Names a private member that LLVM's installed headers declare. An explicit
// instantiation is exempt from access checks, so this is ISO C++, and the
// build fails if the member is renamed or removed.

#ifndef PASSPORT_COMPAT_PRIVATEMEMBER_H
#define PASSPORT_COMPAT_PRIVATEMEMBER_H

namespace passport::compat {

template <typename TagT, auto Member> struct Expose {
  friend constexpr auto memberOf(TagT) { return Member; }
};

} // namespace passport::compat

/// Makes `memberOf(TAG())` a pointer to the member. Use in passport::compat.
#define PASSPORT_EXPOSE(TAG, ...)                                              \
  struct TAG {                                                                 \
    friend constexpr auto memberOf(TAG);                                       \
  };                                                                           \
  template struct Expose<TAG, &__VA_ARGS__>

#endif // PASSPORT_COMPAT_PRIVATEMEMBER_H
