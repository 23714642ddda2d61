// A static function that spills, and knows where it is. Two files have one each.

__attribute__((noinline)) static unsigned crowded(const volatile unsigned *Source) {
  unsigned Values[COUNT];
#pragma clang loop unroll(full)
  for (int I = 0; I != COUNT; ++I)
    Values[I] = *Source;
  if (*Source == 0)
    opaque(__FILE__, __LINE__ + 0.5);
  unsigned Sum = 0;
#pragma clang loop unroll(full)
  for (int I = 0; I != COUNT; ++I)
    Sum = (Sum * *Source) + Values[I];
  return Sum;
}
