// The Duktape interpreter, running the function main of the script FILE.

#include "workload.h"

#include <duktape.h>

int main(int Argc, char **Argv) {
  static char Text[1 << 16];
  const struct Task Given = readTask(Argc, Argv);
  FILE *File = fopen(Given.File, "r");
  require(File && fread(Text, 1, sizeof Text - 1, File), "cannot read");
  fclose(File);
  duk_context *Script = duk_create_heap_default();
  require(Script && !duk_peval_string(Script, Text), "cannot load the script");
  duk_get_global_string(Script, "main");
  duk_push_uint(Script, Given.State);
  duk_push_int(Script, Given.Rounds);
  const int Status = duk_pcall(Script, 2);
  const char *Result = duk_safe_to_string(Script, -1);
  require(Status == 0, Result);
  printChecksum("result", Result, strlen(Result));
  duk_destroy_heap(Script);
  return 0;
}
