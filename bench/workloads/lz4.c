// Compresses text with LZ4, quickly and tightly, and expands it.

#include "prose.h"

#include <lz4hc.h>

int main(int Argc, char **Argv) {
  static char Text[1 << 18], Packed[1 << 19], Back[sizeof Text];
  struct Task Given = readTask(Argc, Argv);
  writeProse(Text, sizeof Text, &Given.State);
  int Size = 0;
  for (int Turn = 0; Turn < 8 * Given.Rounds; ++Turn) {
    Size = Turn % 8
               ? LZ4_compress_default(Text, Packed, sizeof Text, sizeof Packed)
               : LZ4_compress_HC(Text, Packed, sizeof Text, sizeof Packed, 6);
    LZ4_decompress_safe(Packed, Back, Size, sizeof Back);
    require(memcmp(Text, Back, sizeof Text) == 0, "the text has changed");
  }
  printChecksum("packed", Packed, (size_t)Size);
  return 0;
}
