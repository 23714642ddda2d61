// What the workloads share. Each is run as `NAME SEED ROUNDS [FILE]`: the seed
// decides its input, and the rounds how long it works.

#ifndef PASSPORT_BENCH_WORKLOADS_WORKLOAD_H
#define PASSPORT_BENCH_WORKLOADS_WORKLOAD_H

#include "../../test/Inputs/programs/support.h"

#include <malloc.h>
#include <stdlib.h>

struct Task {
  /// For nextRandom.
  uint32_t State;
  int Rounds;
  const char *File;
};

static inline void require(int Holds, const char *Otherwise) {
  if (Holds)
    return;
  fprintf(stderr, "error: %s\n", Otherwise);
  exit(1);
}

static inline struct Task readTask(int Argc, char **Argv) {
  require(Argc == 3 || Argc == 4, "expected SEED ROUNDS [FILE]");
  // Memory that went back to the kernel would be faulted in again each round.
  mallopt(M_TRIM_THRESHOLD, 1 << 28);
  mallopt(M_MMAP_THRESHOLD, 1 << 24);
  const struct Task Given = {(uint32_t)strtoul(Argv[1], NULL, 10),
                             (int)strtol(Argv[2], NULL, 10),
                             Argc == 4 ? Argv[3] : ""};
  return Given;
}

/// From \p Low to \p High, both included.
static inline int draw(uint32_t *State, int Low, int High) {
  return Low + (int)(nextRandom(State) % (uint32_t)(High - Low + 1));
}

/// Overlapping rectangles, flat, shaded or grainy, so that a codec meets edges,
/// runs and texture.
static inline void paintScene(unsigned char *Pixels, int Side, int Channels,
                              uint32_t *State) {
  paint(Pixels, Side, Side, Channels);
  for (int Shape = 0; Shape < 40; ++Shape) {
    const int Width = draw(State, 4, Side / 4);
    const int Height = draw(State, 4, Side / 4);
    const int Left = draw(State, 0, Side - Width);
    const int Top = draw(State, 0, Side - Height);
    const int Colour = draw(State, 0, 0xffff);
    const int Slope = draw(State, 0, 2);
    const int Grain = (1 << draw(State, 0, 5)) - 1;
    for (int Y = Top; Y < Top + Height; ++Y)
      for (int X = Left; X < Left + Width; ++X) {
        const int Shade = (Slope * (X + Y)) + ((int)nextRandom(State) & Grain);
        for (int C = 0; C < Channels; ++C)
          Pixels[(((Y * Side) + X) * Channels) + C] =
              (unsigned char)((Colour >> (3 * C)) + Shade);
      }
  }
}

#endif // PASSPORT_BENCH_WORKLOADS_WORKLOAD_H
