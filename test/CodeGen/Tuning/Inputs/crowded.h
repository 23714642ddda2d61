// A static function that spills. Its includers give it different bodies.

void opaque(void);

__attribute__((noinline)) static int crowded(const volatile int *Source) {
  int Values[COUNT];
#pragma clang loop unroll(full)
  for (int I = 0; I != COUNT; ++I)
    Values[I] = *Source;
  if (*Source == SEED)
    opaque();
  int Sum = 0;
#pragma clang loop unroll(full)
  for (int I = 0; I != COUNT; ++I)
    Sum = (Sum * *Source) + Values[I];
  return Sum;
}

int CALLER(const volatile int *Source) { return crowded(Source) + 1; }
