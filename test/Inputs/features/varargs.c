// Variable arguments, and structures passed and returned by value.
// Machines: ^(?!bpf|r600|spirv)

#include <stdarg.h>

struct Triple {
  long A, B;
  double C;
};

struct Triple sum(int Count, ...) {
  struct Triple Total = {0, 0, 0};
  va_list Arguments;
  va_start(Arguments, Count);
  for (int I = 0; I < Count; ++I) {
    Total.A += va_arg(Arguments, int);
    Total.C += va_arg(Arguments, double);
  }
  va_end(Arguments);
  return Total;
}

double forward(struct Triple Value) {
  return sum(2, (int)Value.A, Value.C, (int)Value.B, 2.5).C;
}
