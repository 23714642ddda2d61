#include "common.h"

#define COUNT 9
#include "crowded.inc"

unsigned first(const volatile unsigned *Source) { return crowded(Source) + 1; }
