// As much of open_memstream as one workload needs, for picolibc, which lacks
// it.

#ifndef PASSPORT_BENCH_WORKLOADS_MEMSTREAM_H
#define PASSPORT_BENCH_WORKLOADS_MEMSTREAM_H

#include "workload.h"

enum { MemoryStreamRoom = 1 << 20 };

struct MemoryStream {
  FILE Base;
  char *Bytes;
  size_t *Size;
};

static int putInMemory(char Byte, FILE *Stream) {
  const struct MemoryStream *To = (struct MemoryStream *)Stream;
  require(*To->Size < MemoryStreamRoom, "the stream is full");
  To->Bytes[(*To->Size)++] = Byte;
  return (unsigned char)Byte;
}

static FILE *open_memstream(char **Bytes, size_t *Size) {
  static struct MemoryStream Only = {
      FDEV_SETUP_STREAM(putInMemory, NULL, NULL, _FDEV_SETUP_WRITE)};
  Only.Bytes = *Bytes = malloc(MemoryStreamRoom);
  Only.Size = Size;
  return &Only.Base;
}

#endif // PASSPORT_BENCH_WORKLOADS_MEMSTREAM_H
