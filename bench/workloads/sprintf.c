// Writes the lines of a server's log and of a table with stb_sprintf.

#include "workload.h"

#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_sprintf.h>

enum { Lines = 4000, LineSize = 160 };

static int writeLine(char *Line, uint32_t *State) {
  static const char *const Words[] = {"GET", "index", "a", "configuration",
                                      "not found"};
  const char *Word = Words[draw(State, 0, 4)];
  const int Small = draw(State, 0, 59);
  const int Large = draw(State, -30000, 30000) * Small;
  const double Real = (double)Large / draw(State, 1, 9999);
  switch (draw(State, 0, 3)) {
  case 0:
    return stbsp_snprintf(Line, LineSize, "%02d:%02d %-8s /%s/%u %d\n",
                          Small % 24, Small, Word, Word, *State, Large);
  case 1:
    return stbsp_snprintf(Line, LineSize, "%s,%.2f,%10.4f,%'d\n", Word, Real,
                          Real * Small, Large);
  case 2:
    return stbsp_snprintf(Line, LineSize, "step %5d: error %.6e, rate %g\n",
                          Small, Real * Real, Real);
  default:
    return stbsp_snprintf(Line, LineSize, "[%08x] %c %*s %llu bytes\n", *State,
                          *Word, Small / 4, Word, 1ULL << Small);
  }
}

int main(int Argc, char **Argv) {
  struct Task Given = readTask(Argc, Argv);
  for (int Round = 0; Round < Given.Rounds; ++Round) {
    // The lines are added up, as hashing them would rival formatting them.
    unsigned char Sum[LineSize] = {0};
    unsigned char Line[LineSize] = {0};
    for (int I = 0; I < Lines; ++I) {
      writeLine((char *)Line, &Given.State);
      for (int At = 0; At < LineSize; ++At)
        Sum[At] += Line[At];
    }
    printChecksum("lines", Sum, sizeof Sum);
  }
  return 0;
}
