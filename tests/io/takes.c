#include "takes.h"

#include "support/test.h"

#include <stdio.h>

mien_take *test_take(const char *text, mien_take_options options, mien_error *error) {
    return mien_take_load_memory(text, strlen(text), &options, error);
}

mien_model *test_named_model(const char *nodes, mien_rig rig) {
    enum { MOST = 8 };
    static const float origin[3] = {0};
    static const mien_primitive point = {.material = MIEN_NONE, .topology = MIEN_POINTS};
    char text[512];
    (void)snprintf(text, sizeof text, "%s;", nodes);
    const char *names[MOST][MOST];
    mien_group groups[MOST] = {0};
    mien_node list[MOST];
    size_t count = 0;
    for (char *at = text; *at;) {
        size_t length = strcspn(at, ",;");
        names[count][groups[count].target_count++] = at;
        if (at[length] == ';') {
            groups[count] =
                (mien_group){"", &point, 1, groups[count].target_count, names[count], NULL};
            list[count] = mien_default_node();
            list[count].group = (uint32_t)count;
            count++;
        }
        at[length] = 0;
        at += length + 1;
    }
    mien_model_desc desc = {.meshes = &(mien_mesh_desc){.positions = {origin, 1, 0}},
                            .mesh_count = 1,
                            .groups = groups,
                            .group_count = count,
                            .nodes = list,
                            .node_count = count,
                            .rig = rig};
    mien_error error;
    mien_model *model = mien_model_create(&desc, &error);
    assert_ok(model, error);
    return model;
}
