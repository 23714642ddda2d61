// Compresses text with libdeflate at three levels, and expands it.

#include "prose.h"

#include <libdeflate.h>

int main(int Argc, char **Argv) {
  static const int Levels[] = {1, 1, 6, 6, 10};
  static char Text[1 << 16], Packed[1 << 17], Back[sizeof Text];
  struct Task Given = readTask(Argc, Argv);
  struct libdeflate_decompressor *Expander = libdeflate_alloc_decompressor();
  for (int Round = 0; Round < Given.Rounds; ++Round) {
    writeProse(Text, sizeof Text, &Given.State);
    size_t Size = 0;
    for (size_t I = 0; I < sizeof Levels / sizeof *Levels; ++I) {
      struct libdeflate_compressor *Packer =
          libdeflate_alloc_compressor(Levels[I]);
      Size = libdeflate_deflate_compress(Packer, Text, sizeof Text, Packed,
                                         sizeof Packed);
      libdeflate_free_compressor(Packer);
      libdeflate_deflate_decompress(Expander, Packed, Size, Back, sizeof Back,
                                    NULL);
      require(memcmp(Text, Back, sizeof Text) == 0, "the text has changed");
    }
    printChecksum("packed", Packed, Size);
  }
  return 0;
}
