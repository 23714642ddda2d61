#include "common.h"

#define COUNT 12
#include "crowded.inc"

unsigned second(const volatile unsigned *Source) { return crowded(Source) + 1; }
