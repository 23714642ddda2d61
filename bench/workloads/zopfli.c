// Compresses text with Zopfli.

#include "prose.h"

#include <zopfli.h>

int main(int Argc, char **Argv) {
  static char Text[1 << 13];
  struct Task Given = readTask(Argc, Argv);
  ZopfliOptions Options;
  ZopfliInitOptions(&Options);
  Options.numiterations = 4;
  Options.blocksplitting = 0;
  for (int Round = 0; Round < Given.Rounds; ++Round) {
    writeProse(Text, sizeof Text, &Given.State);
    unsigned char *Packed = NULL;
    size_t Size = 0;
    ZopfliCompress(&Options, ZOPFLI_FORMAT_DEFLATE, (unsigned char *)Text,
                   sizeof Text, &Packed, &Size);
    printChecksum("packed", Packed, Size);
    free(Packed);
  }
  return 0;
}
