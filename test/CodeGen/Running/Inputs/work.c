// Functions that gain from other policies and other pipelines.

#include "program.h"

/// Its quick way out needs no callee-saved register, but LLVM saves several.
unsigned remember(unsigned Key, unsigned Salt, unsigned Pepper) {
  static unsigned Known[64];
  unsigned *Slot = &Known[Key % 64];
  unsigned Value = *Slot;
  if (__builtin_expect(!Value, 0))
    *Slot = Value = mix(Key, Salt) + mix(Salt, Pepper);
  return Value + (Key ^ Salt) + Pepper;
}

unsigned blur(const unsigned *Cells, long Width, long Height) {
  unsigned Sum = 0;
  for (long Y = 0; Y + 18 < Height; ++Y)
    for (long X = 0; X < Width; X += 1 + (Sum % 2))
#pragma clang loop unroll(full)
      for (long Row = 0; Row < 18; ++Row)
        Sum = (Sum * 3) + Cells[((Y + Row) * Width) + X];
  return Sum;
}
