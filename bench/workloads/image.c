// Encodes scenes as PNG and JPEG, and decodes them, with stb.

#include "workload.h"
#ifdef __PICOLIBC__
#include "memstream.h"
#endif

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

enum { Side = 320, Channels = 3, SceneSize = Side * Side * Channels };

/// Files are read more often than they are written.
static void decodeOften(const unsigned char *File, int Size) {
  for (int Wanted = 4; Wanted > 0; --Wanted) {
    int Width = 0;
    int Height = 0;
    stbi_uc *Pixels =
        stbi_load_from_memory(File, Size, &Width, &Height, NULL, Wanted);
    require(Pixels != NULL, "cannot decode");
    if (Wanted == 1)
      printChecksum("grey", Pixels, (size_t)Width * Height);
    stbi_image_free(Pixels);
  }
}

static void writeTo(void *Stream, void *Data, int Size) {
  fwrite(Data, 1, Size, Stream);
}

int main(int Argc, char **Argv) {
  static unsigned char Scene[SceneSize];
  struct Task Given = readTask(Argc, Argv);
  for (int Round = 0; Round < Given.Rounds; ++Round) {
    paintScene(Scene, Side, Channels, &Given.State);
    int PngSize = 0;
    unsigned char *Png =
        stbi_write_png_to_mem(Scene, 0, Side, Side, Channels, &PngSize);
    require(Png != NULL, "cannot encode a PNG");
    decodeOften(Png, PngSize);
    free(Png);

    // Up to a quality of 90, colour is stored at half the resolution.
    const int Quality = draw(&Given.State, 0, 8) + (Round % 2 ? 91 : 70);
    char *Jpeg = NULL;
    size_t JpegSize = 0;
    FILE *Stream = open_memstream(&Jpeg, &JpegSize);
    require(Stream &&
                stbi_write_jpg_to_func(writeTo, Stream, Side, Side, Channels,
                                       Scene, Quality) &&
                fclose(Stream) == 0,
            "cannot encode a JPEG");
    decodeOften((unsigned char *)Jpeg, (int)JpegSize);
    free(Jpeg);
  }
  return 0;
}
