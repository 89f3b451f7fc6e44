/* What shares its data is refused once it would expand out of all proportion. */
#include "support/puppet.h"

enum { VERTICES = 6000, COPIES = 1000 };

/* An input may expand to 64 KiB and 64 times its size. */
static const mien_host host = {.limits.memory = 2 << 20};
static const float zeros[3 * VERTICES];
static const mien_mesh_desc points = {.positions = {zeros, VERTICES, 0}};

TEST(a_packed_skin_with_one_very_wide_vertex_is_refused) {
    enum { WIDTH = 400 };
    uint16_t *joints = calloc(VERTICES, WIDTH * sizeof *joints);
    float *weights = calloc(VERTICES, WIDTH * sizeof *weights);
    require(joints && weights, "%s", "out of memory");
    for (size_t i = 0; i < WIDTH; i++) {
        joints[i] = (uint16_t)i;
        weights[i] = 1.0F / WIDTH;
    }
    mien_mesh_desc desc = points;
    desc.joints = (mien_stream){joints, VERTICES, 0};
    desc.joint_weights = (mien_stream){weights, VERTICES, 0};
    desc.influence_count = WIDTH;
    mien_error error;
    mien_mesh *mesh = mien_mesh_create(&desc, &error);
    assert_ok(mesh, error);
    size_t size;
    const void *bytes = mien_mesh_bytes(mesh, &size);
    assert_refused(mien_mesh_open(bytes, size, &host, &error), error, MIEN_ERROR_LIMIT, "the skin");
    mien_mesh_destroy(mesh);
    free(weights);
    free(joints);
}

TEST(a_file_whose_primitives_all_draw_one_mesh_is_refused) {
    static mien_primitive primitives[COPIES];
    for (size_t i = 0; i < COPIES; i++) {
        primitives[i].material = MIEN_NONE;
    }
    mien_group group = {.primitives = primitives, .primitive_count = COPIES};
    mien_model *model = make_model(
        &(mien_model_desc){.meshes = &points, .mesh_count = 1, .groups = &group, .group_count = 1});
    size_t size;
    const void *bytes = mien_model_bytes(model, &size);
    mien_error error;
    assert_refused(mien_model_open(bytes, size, &host, &error), error, MIEN_ERROR_LIMIT,
                   "primitives draw");
    assert_refused(mien_normals_create_for_group(model, 0, &host, &error), error, MIEN_ERROR_LIMIT,
                   "triangles would expand");
    mien_model_destroy(model);
}

TEST(a_long_name_on_many_nodes_is_refused) {
    char name[4000] = {0};
    memset(name, 'n', sizeof name - 1);
    mien_node nodes[8];
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        nodes[i] = mien_default_node();
        nodes[i].group = 0;
    }
    mien_group group = {.target_count = 1, .target_names = (const char *[]){name}};
    mien_model_desc desc = {.groups = &group,
                            .group_count = 1,
                            .nodes = nodes,
                            .node_count = COUNT_OF(nodes),
                            .host = &(mien_host){.limits = {.targets = 64, .nodes = 64}}};
    mien_error error;
    assert_refused(mien_model_create(&desc, &error), error, MIEN_ERROR_LIMIT, "bytes in names");
    name[100] = 0;
    mien_model_destroy(make_model(&desc));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packed_skin_with_one_very_wide_vertex_is_refused),
        cmocka_unit_test(a_file_whose_primitives_all_draw_one_mesh_is_refused),
        cmocka_unit_test(a_long_name_on_many_nodes_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
