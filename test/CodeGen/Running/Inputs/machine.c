// An interpreter with computed gotos and more state than there are registers.

#include "program.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define EACH(DO)                                                               \
  DO(A, B) DO(B, C) DO(C, D) DO(D, E) DO(E, F) DO(F, G) DO(G, H)               \
  DO(H, I) DO(I, J) DO(J, K) DO(K, L) DO(L, M) DO(M, N) DO(N, A)
// clang-format on
#define DECLARE(X, Y) unsigned X = Seed++;
#define ADDRESS(X, Y) &&Step##X,
#define HANDLE(X, Y)                                                           \
  Step##X : X = (X * 5) + Y;                                                   \
  goto *Table[*Code++];
#define ADD(X, Y) Seed += X;
// NOLINTEND(bugprone-macro-parentheses)

unsigned interpret(const unsigned char *Code, unsigned Seed) {
  static const void *const Table[] = {EACH(ADDRESS) && Loop, &&Halt};
  EACH(DECLARE)
  goto *Table[*Code++];
  EACH(HANDLE)
Loop:
  for (unsigned Outer = 0; Outer < A % 4; ++Outer)
    for (unsigned Inner = 0; Inner < B % 4; ++Inner)
      M += mix(N + Inner, Outer);
  goto *Table[*Code++];
Halt:
  EACH(ADD)
  return Seed;
}
