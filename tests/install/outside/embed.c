/* Embeds Lua with the module linked in. */
#include <mien/lua.h>

#include <lauxlib.h>
#include <lualib.h>

int main(void) {
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    luaL_requiref(state, "mien", luaopen_mien, 1);
    int failed = luaL_dostring(state, "assert(mien.load('cube.glb')); print('embedded')");
    lua_close(state);
    return failed;
}
