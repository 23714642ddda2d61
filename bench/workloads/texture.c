// Bakes textures with stb: scales each scene to a chain of smaller ones, and
// compresses those as DXT5.

#include "workload.h"

#include <string.h>

#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image_resize.h>

enum { SceneSide = 300, Largest = 256, Channels = 4, BlockSide = 4 };

static void compress(const unsigned char *Level, size_t Side) {
  // A byte for each texel.
  static unsigned char Packed[Largest * Largest];
  unsigned char *Next = Packed;
  for (size_t Top = 0; Top < Side; Top += BlockSide)
    for (size_t Left = 0; Left < Side; Left += BlockSide) {
      unsigned char Block[BlockSide][BlockSide * Channels];
      for (size_t Y = 0; Y < BlockSide; ++Y)
        memcpy(Block[Y], Level + ((((Top + Y) * Side) + Left) * Channels),
               sizeof Block[Y]);
      stb_compress_dxt_block(Next, Block[0], 1, STB_DXT_HIGHQUAL);
      Next += sizeof Block / Channels;
    }
  printChecksum("level", Packed, Side * Side);
}

int main(int Argc, char **Argv) {
  static unsigned char Scene[SceneSide * SceneSide * Channels];
  static unsigned char Level[Largest * Largest * Channels];
  struct Task Given = readTask(Argc, Argv);
  for (int Round = 0; Round < Given.Rounds; ++Round) {
    paintScene(Scene, SceneSide, Channels, &Given.State);
    for (int Side = Largest; Side >= 32; Side /= 2) {
      require(stbir_resize_uint8_srgb(Scene, SceneSide, SceneSide, 0, Level,
                                      Side, Side, 0, Channels, Channels - 1, 0),
              "cannot resize");
      compress(Level, Side);
    }
  }
  return 0;
}
