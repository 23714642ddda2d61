#include "common.h"

extern const unsigned Three;

__attribute__((noinline)) void opaque(const char *Text, double Number) {
  printf("%s %g\n", Text, Number);
}

int main(void) {
  printf("%u %u\n", first(&Three), second(&Three));
  return 0;
}
