// The MuJS interpreter, running the function main of the script FILE.

#include "workload.h"

#include <mujs.h>
#include <string.h>

int main(int Argc, char **Argv) {
  const struct Task Given = readTask(Argc, Argv);
  js_State *Script = js_newstate(NULL, NULL, 0);
  require(Script && !js_dofile(Script, Given.File), "cannot load the script");
  js_getglobal(Script, "main");
  js_pushundefined(Script);
  js_pushnumber(Script, Given.State);
  js_pushnumber(Script, Given.Rounds);
  const int Status = js_pcall(Script, 2);
  const char *Result = js_tostring(Script, -1);
  require(Status == 0, Result);
  printChecksum("result", Result, strlen(Result));
  js_freestate(Script);
  return 0;
}
