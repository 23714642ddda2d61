// The Lua 5.2 interpreter, as one module, running the script FILE.

// NOLINTBEGIN(bugprone-suspicious-include,bugprone-reserved-identifier,readability-identifier-naming)
#define LUA_USE_MKSTEMP
#define LUA_CORE
#define LUA_LIB
#define lobject_c
#define ltable_c
#define lvm_c
#include <lua.h>

#include <lstring.h>

// Lua seeds its hashes from the time and from addresses, so two builds would
// not do the same work.
#define luaS_hash(Text, Size, Seed) 0U
#include <lstate.c>
#undef luaS_hash

#include <lapi.c>
#include <lauxlib.c>
#include <lbaselib.c>
#include <lbitlib.c>
#include <lcode.c>
#include <lcorolib.c>
#include <lctype.c>
#include <ldblib.c>
#include <ldebug.c>
#include <ldo.c>
#include <ldump.c>
#include <lfunc.c>
#include <lgc.c>
#include <linit.c>
#include <liolib.c>
#include <llex.c>
#include <lmathlib.c>
#include <lmem.c>
#include <loadlib.c>
#include <lobject.c>
#include <lopcodes.c>
#include <loslib.c>
#include <lparser.c>
#include <lstring.c>
#include <lstrlib.c>
#include <ltable.c>
#include <ltablib.c>
#include <ltm.c>
#include <lundump.c>
#include <lvm.c>
#include <lzio.c>
// NOLINTEND(bugprone-suspicious-include,bugprone-reserved-identifier,readability-identifier-naming)

#include "workload.h"

int main(int Argc, char **Argv) {
  const struct Task Given = readTask(Argc, Argv);
  lua_State *Lua = luaL_newstate();
  require(Lua != NULL, "out of memory");
  luaL_openlibs(Lua);
  int Status = luaL_loadfile(Lua, Given.File);
  if (Status == LUA_OK) {
    lua_pushunsigned(Lua, Given.State);
    lua_pushinteger(Lua, Given.Rounds);
    Status = lua_pcall(Lua, 2, 1, 0);
  }
  size_t Size = 0;
  const char *Result = luaL_tolstring(Lua, -1, &Size);
  require(Status == LUA_OK, Result);
  printChecksum("result", Result, Size);
  lua_close(Lua);
  return 0;
}
