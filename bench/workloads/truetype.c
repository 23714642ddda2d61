// Renders letters of the font FILE with stb_truetype, as bitmaps and as signed
// distance fields.

#include "workload.h"

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

enum { Glyphs = 200, FieldEvery = 50 };

/// Takes the glyph's pixels, and frees them.
static uint32_t addUp(unsigned char *Pixels, int Width, int Height) {
  uint32_t Ink = 0;
  for (int I = 0; Pixels && I < Width * Height; ++I)
    Ink += Pixels[I];
  stbtt_FreeBitmap(Pixels, NULL);
  return Ink;
}

int main(int Argc, char **Argv) {
  static unsigned char Bytes[4 << 20];
  struct Task Given = readTask(Argc, Argv);
  FILE *File = fopen(Given.File, "rb");
  stbtt_fontinfo Font;
  require(File && fread(Bytes, 1, sizeof Bytes, File) && feof(File) &&
              fclose(File) == 0 && stbtt_InitFont(&Font, Bytes, 0),
          "cannot read the font");

  for (int Round = 0; Round < Given.Rounds; ++Round) {
    uint32_t Ink[Glyphs];
    for (int I = 0; I < Glyphs; ++I) {
      // Latin, with its accented letters, which are composite glyphs.
      const int Letter = draw(&Given.State, 0x21, 0x17f);
      const float Scale =
          stbtt_ScaleForPixelHeight(&Font, (float)draw(&Given.State, 10, 64));
      int Width = 0;
      int Height = 0;
      unsigned char *Pixels =
          I % FieldEvery
              ? stbtt_GetCodepointBitmap(&Font, Scale, Scale, Letter, &Width,
                                         &Height, NULL, NULL)
              : stbtt_GetCodepointSDF(&Font, Scale, Letter, 2, 128, 32, &Width,
                                      &Height, NULL, NULL);
      Ink[I] = addUp(Pixels, Width, Height);
    }
    printChecksum("ink", Ink, sizeof Ink);
  }
  return 0;
}
