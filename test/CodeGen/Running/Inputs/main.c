// Run as `app SEED ROUNDS`.

#include "program.h"

#include <stdio.h>
#include <stdlib.h>

unsigned mix(unsigned Left, unsigned Right) { return (Left * 7) ^ (Right + 1); }

int main(int Argc, char **Argv) {
  static unsigned char Code[200];
  static unsigned Cells[Side * Side];
  if (Argc != 3)
    return 2;
  unsigned Sum = (unsigned)strtol(Argv[1], NULL, 10);
  for (unsigned I = 0; I < sizeof Code; ++I)
    Code[I] = I + 1 == sizeof Code ? Halting : mix(I, Sum) % (I % 64 ? 5 : 15);
  for (long Round = strtol(Argv[2], NULL, 10); Round > 0; --Round) {
    Cells[Sum % (Side * Side)] = Sum;
    Sum = interpret(Code, Sum) + blur(Cells, Side, Side);
    for (unsigned Key = 0; Key < 200; ++Key)
      Sum += remember(Key, Sum, 3);
  }
  printf("%u\n", Sum);
  return 0;
}
