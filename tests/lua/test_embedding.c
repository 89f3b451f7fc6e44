#include "mien/lua.h"

#include "support/test.h"

#include <lauxlib.h>
#include <lualib.h>

static void run(lua_State *lua, const char *code) {
    require(luaL_dostring(lua, code) == 0, "%s", lua_tostring(lua, -1));
}

static mien_model *one_channel_model(void) {
    static const float origin[3] = {0};
    mien_node node = mien_default_node();
    node.group = 0;
    mien_primitive point = {.material = MIEN_NONE, .topology = MIEN_POINTS};
    return mien_model_create(
        &(mien_model_desc){
            .meshes = &(mien_mesh_desc){.positions = {origin, 1, 0}},
            .mesh_count = 1,
            .groups = &(mien_group){.primitives = &point, .primitive_count = 1, .target_count = 1},
            .group_count = 1,
            .nodes = &node,
            .node_count = 1},
        NULL);
}

TEST(a_script_drives_the_programs_player_which_outlives_it) {
    mien_model *model = one_channel_model();
    mien_player *player = mien_player_create(model, 1, NULL, NULL);
    const float *value = mien_instance_channels(mien_player_instance(player));
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    luaL_requiref(lua, "mien", luaopen_mien, 1);
    mien_lua_push_instance(lua, model, player, 1);
    lua_setglobal(lua, "face");
    run(lua, "calls = 0\n"
             "rise = mien.clip {curves = {{channels = {1}, times = {0, 1}, values = {0, 1}}}}\n"
             "face:play_anim(rise, mien.PLAYBACK_ONCE_FORWARD, nil,\n"
             "               function() calls = calls + 1 end)");
    assert_true(mien_player_update(player, 2, NULL));
    assert_near(*value, 1, 0);
    /* Looking at the pose first must not hide the completion. */
    run(lua, "face:get_blend_weights(); face:dispatch(); face:dispatch(); assert(calls == 1)\n"
             "face:play_anim(rise, mien.PLAYBACK_LOOP_FORWARD)");
    assert_true(mien_player_update(player, 0.25F, NULL));
    lua_close(lua);
    assert_true(mien_player_update(player, 0.25F, NULL));
    assert_near(*value, 0.25, 0);
    mien_player_destroy(player);
    mien_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_drives_the_programs_player_which_outlives_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
