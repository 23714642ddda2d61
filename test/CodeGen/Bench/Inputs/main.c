// Prints a sum that needs many registers. Given a second argument, it prints
// whether the compiler has aligned a function, which a flag of llc's decides.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void stir(unsigned *State, int Rounds);
unsigned step(unsigned Value);

unsigned step(unsigned Value) { return Value % 3 ? Value * FACTOR : Value + 1; }

int main(int Argc, char **Argv) {
  unsigned State[20] = {1};
  stir(State, (int)strtol(Argv[1], NULL, 10));
  printf("%u\n", State[0]);
  if (Argc > 2)
    printf("%d\n", ((uintptr_t)step | (uintptr_t)main) % 4096 == 0);
  return 0;
}
