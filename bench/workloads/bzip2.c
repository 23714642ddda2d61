// Compresses text with bzip2, and expands it.

#include "prose.h"

#include <bzlib.h>

int main(int Argc, char **Argv) {
  static char Text[1 << 17], Packed[1 << 18], Back[sizeof Text];
  struct Task Given = readTask(Argc, Argv);
  for (int Round = 0; Round < Given.Rounds; ++Round) {
    writeProse(Text, sizeof Text, &Given.State);
    unsigned Size = sizeof Packed, Length = sizeof Back;
    BZ2_bzBuffToBuffCompress(Packed, &Size, Text, sizeof Text, 2, 0, 0);
    BZ2_bzBuffToBuffDecompress(Back, &Length, Packed, Size, 0, 0);
    require(memcmp(Text, Back, sizeof Text) == 0, "the text has changed");
    printChecksum("packed", Packed, Size);
  }
  return 0;
}
