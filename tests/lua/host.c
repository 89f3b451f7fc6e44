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
    size_t blocks, bytes, peak;
    size_t allocations;
    size_t fail_from; /* which allocation fails, from 1; 0 for none */
} heap;

static void *allocate(void *user, void *memory, size_t old_size, size_t size) {
    heap *all = user;
    old_size = memory ? old_size : 0;
    if (size == 0) {
        all->blocks -= memory != NULL;
        all->bytes -= old_size;
        free(memory);
        return NULL;
    }
    /* Twice in a row, as Lua 5.4 collects and tries again. */
    if (size > old_size && all->fail_from > 0 && ++all->allocations - all->fail_from < 2) {
        return NULL;
    }
    all->blocks += !memory;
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

/* Calls the function on top of the stack until it gets through with no allocation failing. */
static bool fail_each_allocation(lua_State *lua, heap *all) {
    for (size_t failing = 1;; failing++) {
        lua_pushvalue(lua, -1);
        all->allocations = 0;
        all->fail_from = failing;
        bool ok = lua_pcall(lua, 0, 0, 0) == 0;
        all->fail_from = 0;
        if (all->allocations < failing) {
            printf("failed each of %zu allocations\n", failing - 1);
            return ok && failing > 1;
        }
        if (!ok && !strstr(lua_tostring(lua, -1), "memory")) {
            return false;
        }
        lua_pop(lua, !ok);
    }
}

int main(int count, char **words) {
    heap all = {0};
    lua_State *lua = lua_newstate(allocate, &all);
    luaL_openlibs(lua);
    lua_register(lua, "peak_bytes", peak_bytes);
    bool ok = luaL_loadfile(lua, words[count > 1]) == 0 && lua_pcall(lua, 0, 1, 0) == 0 &&
              (count < 3 || fail_each_allocation(lua, &all));
    if (!ok) {
        printf("%s\n", lua_tostring(lua, -1));
    }
    lua_close(lua);
    if (all.blocks != 0) {
        printf("%zu blocks leak\n", all.blocks);
    }
    return ok && all.blocks == 0 ? 0 : 1;
}
