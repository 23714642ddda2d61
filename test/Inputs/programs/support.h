// Repeatable input and checksums, for the C and C++ test programs alike.

#ifndef PASSPORT_TEST_INPUTS_PROGRAMS_SUPPORT_H
#define PASSPORT_TEST_INPUTS_PROGRAMS_SUPPORT_H

#include <inttypes.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/// Steps a linear congruential generator and returns its 16 best bits.
static inline uint32_t nextRandom(uint32_t *State) {
  *State = (*State * 1664525U) + 1013904223U;
  return *State >> 16;
}

/// Prints the size and the FNV-1a hash of a buffer.
static inline void printChecksum(const char *Label, const void *Data,
                                 size_t Size) {
  const unsigned char *Bytes = (const unsigned char *)Data;
  uint64_t Hash = 0xcbf29ce484222325U;
  for (size_t I = 0; I < Size; ++I)
    Hash = (Hash ^ Bytes[I]) * 0x100000001b3U;
  printf("%s: %zu bytes, %016" PRIx64 "\n", Label, Size, Hash);
}

/// Paints noisy gradients, which neither compress to nothing nor not at all.
static inline void paint(unsigned char *Pixels, int Width, int Height,
                         int Channels) {
  uint32_t State = 1;
  for (int Y = 0; Y < Height; ++Y)
    for (int X = 0; X < Width; ++X)
      for (int C = 0; C < Channels; ++C)
        *Pixels++ = (unsigned char)((X * (C + 1)) + (Y * (4 - C)) +
                                    (nextRandom(&State) % 8));
}

#endif // PASSPORT_TEST_INPUTS_PROGRAMS_SUPPORT_H
