// Loops and uneven branches, for the Slips plugin to work on.
void note(long);

long walk(const long *Values, long Count, long Limit) {
  long Sum = 0;
  for (long I = 0; I < Count; ++I) {
    if (__builtin_expect(Values[I] > Limit, 0))
      note(Values[I]);
    for (long Left = Values[I]; Left > 1;
         Left = Left & 1 ? 3 * Left + 1 : Left / 2)
      Sum += Left;
  }
  return Sum;
}
