/* Usage: host SCRIPT [--fail-each-allocation]
 * Runs a script, and fails if it does or if any memory is left once its state is closed. The module
 * takes its memory from the state too. */
#include <lauxlib.h>
#include <lualib.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct heap {
    size_t bytes, peak;
    size_t allocations;
    size_t fail_from; /* which allocation fails, from 1; 0 for none */
} heap;

static void *allocate(void *user, void *memory, size_t old_size, size_t size) {
    heap *all = user;
    old_size = memory ? old_size : 0;
    if (size == 0) {
        all->bytes -= old_size;
        free(memory);
        return NULL;
    }
    /* Twice in a row, as Lua 5.4 collects and tries again. */
    if (size > old_size && all->fail_from > 0 && ++all->allocations - all->fail_from < 2) {
        return NULL;
    }
    memory = realloc(memory, size);
    all->bytes += memory ? size - old_size : 0;
    all->peak = all->bytes > all->peak ? all->bytes : all->peak;
    return memory;
}

static int peak_bytes(lua_State *lua) {
    void *all = NULL;
    (void)lua_getallocf(lua, &all);
    lua_pushnumber(lua, (lua_Number)((heap *)all)->peak);
    return 1;
}

/* With `fail_from`, the script returns a function, and only that function's allocations fail. */
static bool run_script(const char *path, size_t fail_from, bool *reached) {
    heap all = {0};
    lua_State *lua = lua_newstate(allocate, &all);
    luaL_openlibs(lua);
    lua_register(lua, "peak_bytes", peak_bytes);
    bool ok = luaL_loadfile(lua, path) == 0 && lua_pcall(lua, 0, 1, 0) == 0;
    if (ok && fail_from > 0) {
        lua_pushvalue(lua, -1);
        all.fail_from = fail_from;
        ok = lua_pcall(lua, 0, 0, 0) == 0;
        all.fail_from = 0;
        *reached = all.allocations >= fail_from;
        /* The module must still work afterward. */
        if (!ok && *reached && strstr(lua_tostring(lua, -1), "memory")) {
            lua_pop(lua, 1);
            ok = lua_pcall(lua, 0, 0, 0) == 0;
        }
    }
    if (!ok) {
        printf("%s (failing allocation %zu)\n", lua_tostring(lua, -1), fail_from);
    }
    lua_close(lua);
    if (all.bytes != 0) {
        printf("%zu bytes leak (failing allocation %zu)\n", all.bytes, fail_from);
    }
    return ok && all.bytes == 0;
}

int main(int count, char **words) {
    bool reached = count > 2;
    if (!reached) {
        return count == 2 && run_script(words[1], 0, &reached) ? 0 : 1;
    }
    size_t failed = 0;
    while (reached) {
        if (!run_script(words[1], ++failed, &reached)) {
            return 1;
        }
    }
    printf("failed each of %zu allocations\n", failed - 1);
    return failed > 1 ? 0 : 1;
}
