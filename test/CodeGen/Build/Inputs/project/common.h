#include <assert.h>
#include <stdio.h>

unsigned first(const volatile unsigned *Source);
unsigned second(const volatile unsigned *Source);
void opaque(const char *Text, double Number);
