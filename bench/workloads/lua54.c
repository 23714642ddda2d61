// The Lua 5.4 interpreter, which has computed gotos, running the script FILE.

#include "workload.h"

#include <lauxlib.h>
#include <lualib.h>

int main(int Argc, char **Argv) {
  const struct Task Given = readTask(Argc, Argv);
  lua_State *Lua = luaL_newstate();
  require(Lua != NULL, "out of memory");
  luaL_openlibs(Lua);
  require(luaL_loadfile(Lua, Given.File) == LUA_OK, "cannot load the script");
  lua_pushinteger(Lua, Given.State);
  lua_pushinteger(Lua, Given.Rounds);
  const int Status = lua_pcall(Lua, 2, 1, 0);
  const char *Result = lua_tostring(Lua, -1);
  require(Status == LUA_OK, Result);
  printChecksum("result", Result, lua_rawlen(Lua, -1));
  lua_close(Lua);
  return 0;
}
