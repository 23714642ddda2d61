// More values live across a call, in a loop, than any target has registers.
// Machines: ^(?!r600|spirv-)
// Clang: -fno-vectorize -fno-slp-vectorize
// Clang: -fpseudo-probe-for-profiling

unsigned step(unsigned Value);

void stir(unsigned *State, int Rounds) {
  enum { Words = 20 };
  unsigned Local[Words];
#pragma clang loop unroll(full)
  for (int I = 0; I < Words; ++I)
    Local[I] = State[I];
  while (Rounds-- > 0) {
    Local[0] = step(Local[Words - 1]);
#pragma clang loop unroll(full)
    for (int I = 1; I < Words; ++I)
      Local[I] += Local[I - 1] ^ Local[(I * 7) % Words];
  }
  State[0] = Local[Words - 1];
}
