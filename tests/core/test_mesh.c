/* Packing: what it keeps, what it costs and what it refuses. */
#include "support/allocator.h"
#include "support/random.h"
#include "support/scene.h"
#include "support/test.h"

static const float triangle[] = {0, 0, 0, 3, 0, 0, 0, 4, 0};
static const mien_stream corners = {triangle, 3, 0};

static mien_mesh *packed(const mien_mesh_desc *desc) {
    mien_error error;
    mien_mesh *mesh = mien_mesh_create(desc, &error);
    assert_ok(mesh, error);
    return mesh;
}

static const float *float_at(const void *data, size_t stride, size_t width, size_t index) {
    return (const float *)data + index * (stride ? stride / sizeof(float) : width);
}

/* The source's deltas for every vertex. Returns their largest component. */
static float source_deltas(const mien_mesh_desc *desc, size_t target, mien_attribute attribute,
                           float *dense) {
    mien_deltas deltas = mien_target_deltas(&desc->targets[target], attribute);
    mien_stream base = mien_desc_stream(desc, attribute);
    size_t width = mien_delta_width(attribute);
    float largest = 0;
    memset(dense, 0, base.count * width * sizeof(float));
    for (size_t i = 0; i < deltas.count * width; i++) {
        size_t vertex =
            deltas.vertices ? ((const uint32_t *)deltas.vertices)[i / width] : i / width;
        float delta = float_at(deltas.data, deltas.stride, width, i / width)[i % width];
        if (desc->targets[target].whole_shape) {
            delta -= float_at(base.data, base.stride, mien_attribute_width(attribute),
                              vertex)[i % width];
        }
        dense[vertex * width + i % width] = delta;
        largest = fmaxf(largest, fabsf(delta));
    }
    return largest;
}

static double promised_tolerance(const test_scene *scene, mien_attribute attribute, float largest) {
    const float *asked = scene->desc.tolerance;
    if (attribute != MIEN_POSITIONS) {
        return asked && *asked == 0 ? 0 : attribute == MIEN_TEXCOORDS ? 1e-5 : 1e-3;
    }
    mien_box box = mien_mesh_describe(scene->mesh).bounds;
    double diagonal = hypot(hypot((double)box.max[0] - box.min[0], box.max[1] - box.min[1]),
                            box.max[2] - box.min[2]);
    return asked ? *asked : fmin(1e-5 * diagonal, 1e-3 * largest);
}

enum { VERTICES = 1301, TARGETS = 70 };

static void assert_deltas_kept(const test_scene *scene, size_t target, mien_attribute attribute,
                               uint64_t *seed) {
    static float source[4 * VERTICES];
    static float multiples[4 * VERTICES];
    static float window[4 * VERTICES];
    size_t width = mien_delta_width(attribute);
    double tolerance = promised_tolerance(scene, attribute,
                                          source_deltas(&scene->desc, target, attribute, source));
    mien_delta_info info = mien_mesh_target(scene->mesh, target).deltas[attribute];
    assert_true(info.error <= tolerance);
    assert_true(mien_mesh_read_deltas(scene->mesh, target, attribute, 0, VERTICES, multiples));
    size_t moved = 0;
    double longest = 0;
    for (size_t vertex = 0; vertex < VERTICES; vertex++) {
        double squares = 0;
        for (size_t i = vertex * width; i < (vertex + 1) * width; i++) {
            assert_near((double)multiples[i] * info.step, source[i], info.exact ? 0 : tolerance);
            assert_true(info.exact ||
                        (multiples[i] == floorf(multiples[i]) && fabsf(multiples[i]) <= 32767));
            squares += (double)multiples[i] * multiples[i];
        }
        moved += squares > 0;
        longest = fmax(longest, sqrt(squares) * info.step);
    }
    assert_int_equal(info.moved, moved);
    assert_near(info.largest, longest, 1e-6 * longest);

    size_t first = random_below(seed, VERTICES);
    size_t count = random_below(seed, VERTICES - first + 1);
    assert_true(mien_mesh_read_deltas(scene->mesh, target, attribute, first, count, window));
    assert_memory_equal(window, multiples + first * width, count * width * sizeof(float));

    bool moves_blocks = false;
    for (size_t i = first / 16 * 16 * width;
         count && i < (first + count + 15) / 16 * 16 * width && i < VERTICES * width; i++) {
        moves_blocks |= multiples[i] != 0;
    }
    uint32_t targets[TARGETS];
    bool listed = false;
    for (size_t i = mien_mesh_list_targets(scene->mesh, attribute, first, count, targets);
         i-- > 0;) {
        listed |= targets[i] == target;
    }
    assert_true(listed == moves_blocks);
}

TEST(every_delta_is_within_its_tolerance) {
    const float *tolerances[] = {NULL, &(float){0}, &(float){0.01F}, &(float){1e-7F}};
    for (uint64_t i = 0; i < COUNT_OF(tolerances); i++) {
        test_scene scene = test_scene_create(
            (test_scene_options){i, VERTICES, TARGETS, 0, 0, false, tolerances[i]});
        uint64_t seed = i;
        for (size_t k = 0; k < TARGETS * MIEN_ATTRIBUTE_COUNT; k++) {
            assert_deltas_kept(&scene, k / MIEN_ATTRIBUTE_COUNT,
                               (mien_attribute)(k % MIEN_ATTRIBUTE_COUNT), &seed);
        }
        test_scene_destroy(&scene);
    }
}

TEST(only_what_16_bits_cannot_hold_stays_float) {
    /* The diagonal is 5, so the tolerance is 5e-5 and 16 bits reach about 3.2. */
    const float deltas[3][3] = {{3.1F, 0, 0}, {0, 3.3F, 0}, {0, 0, 1e-30F}};
    const uint32_t vertex = 1;
    mien_target targets[3];
    for (size_t i = 0; i < 3; i++) {
        targets[i] = (mien_target){.positions = {deltas[i], 1, 0, &vertex, 0}};
    }
    mien_mesh *mesh =
        packed(&(mien_mesh_desc){.positions = corners, .targets = targets, .target_count = 3});
    assert_false(mien_mesh_target(mesh, 0).deltas[MIEN_POSITIONS].exact);
    assert_true(mien_mesh_target(mesh, 1).deltas[MIEN_POSITIONS].exact);
    assert_true(mien_mesh_target(mesh, 2).deltas[MIEN_POSITIONS].largest == 1e-30F);
    mien_mesh_destroy(mesh);
}

TEST(lists_may_be_records_at_any_alignment) {
    unsigned char records[1 + 2 * 17];
    const uint32_t vertices[] = {2, 0};
    const float offsets[2][3] = {{0, 0, 1}, {2, 0, 0}};
    for (size_t i = 0; i < 2; i++) {
        memcpy(records + 1 + 17 * i, &vertices[i], 4);
        memcpy(records + 5 + 17 * i, offsets[i], 12);
    }
    const mien_target targets[] = {{.name = NULL},
                                   {.name = "smile",
                                    .default_weight = 0.5F,
                                    .positions = {records + 5, 2, 17, records + 1, 17}}};
    mien_mesh *mesh =
        packed(&(mien_mesh_desc){.positions = corners, .targets = targets, .target_count = 2});
    mien_mesh_info info = mien_mesh_describe(mesh);
    float got[9];
    const float want[9] = {1, 0, 0, 3, 0, 0, 0, 4, 0.5F};
    assert_true(mien_deform(&(mien_job){.mesh = mesh,
                                        .weights = info.default_weights,
                                        .weight_count = 2,
                                        .positions = {got, 3, 0}},
                            NULL));
    for (size_t i = 0; i < 9; i++) {
        assert_near(got[i], want[i], 2.5e-5);
    }
    assert_int_equal(mien_mesh_find_target(mesh, "smile"), 1);
    assert_int_equal(mien_mesh_find_target(mesh, "Smile"), MIEN_NONE);
    assert_string_equal(mien_mesh_target(mesh, 0).name, "");
    assert_null(mien_mesh_target(mesh, 2).name);
    assert_true(info.has[MIEN_POSITIONS] && !info.has[MIEN_NORMALS] && info.bounds.max[1] == 4);

    assert_true(mien_mesh_read_base(mesh, MIEN_POSITIONS, 1, 2, got));
    assert_memory_equal(got, triangle + 3, 6 * sizeof(float));
    assert_false(mien_mesh_read_base(mesh, MIEN_POSITIONS, 2, 2, got));
    assert_false(mien_mesh_read_base(mesh, MIEN_NORMALS, 0, 1, got));
    assert_false(mien_mesh_read_deltas(mesh, 2, MIEN_POSITIONS, 0, 1, got));
    assert_false(mien_mesh_read_deltas(mesh, 0, MIEN_ATTRIBUTE_COUNT, 0, 1, got));
    assert_false(mien_mesh_read_influences(mesh, 0, 1, NULL, NULL));
    mien_mesh_destroy(mesh);
}

TEST(many_small_targets_cost_little_more_than_their_rows) {
    enum { MANY = 2000, LARGE = 200000 };
    static mien_target targets[MANY];
    static uint32_t vertices[MANY];
    float *positions = calloc(LARGE, 3 * sizeof(float));
    require(positions, "%s", "out of memory");
    positions[0] = 1000;
    for (size_t i = 0; i < MANY; i++) {
        vertices[i] = (uint32_t)(i * 97);
        targets[i].positions = (mien_deltas){triangle + 3, 1, 0, &vertices[i], 0};
    }
    mien_mesh *mesh = packed(&(mien_mesh_desc){
        .positions = {positions, LARGE, 0}, .targets = targets, .target_count = MANY});
    mien_mesh_info info = mien_mesh_describe(mesh);
    assert_true(info.delta_bytes < MANY * 220 && info.position_delta_bytes <= info.delta_bytes);
    assert_true(info.bytes - info.delta_bytes < 12 * LARGE + 256);
    mien_mesh_destroy(mesh);
    free(positions);
}

TEST(influences_are_merged_and_scaled_with_a_warning) {
    const uint16_t joints[] = {4, 4, 1, 9, 2, 3, 7, 0, 0};
    const float weights[] = {1, 1, 2, -0.004F, 0.25F, 0.75F, 0, -1e-8F, 0};
    const mien_target target = {.normals = {triangle, 3, 0, NULL, 0}};
    test_host host;
    test_host_init(&host);
    mien_mesh *mesh = packed(&(mien_mesh_desc){.positions = corners,
                                               .joints = {joints, 3, 0},
                                               .joint_weights = {weights, 3, 0},
                                               .influence_count = 3,
                                               .targets = &target,
                                               .target_count = 1,
                                               .host = &host.host});
    assert_int_equal(mien_mesh_describe(mesh).influence_count, 2);
    assert_int_equal(mien_mesh_describe(mesh).joint_count, 8);
    uint16_t got_joints[6];
    float got_weights[6];
    assert_true(mien_mesh_read_influences(mesh, 0, 3, got_joints, got_weights));
    assert_memory_equal(got_joints, ((uint16_t[]){4, 1, 2, 3, 7, 0}), sizeof got_joints);
    assert_memory_equal(got_weights, ((float[]){0.5F, 0.5F, 0.25F, 0.75F, 1, 0}),
                        sizeof got_weights);
    assert_false(mien_mesh_read_influences(mesh, 3, 1, got_joints, got_weights));
    assert_non_null(strstr(host.warnings, "1 vertices have no joint weights"));
    assert_non_null(strstr(host.warnings, "of 1 vertices were scaled"));
    assert_non_null(strstr(host.warnings, "2 joint weights just below 0"));
    assert_non_null(strstr(host.warnings, "targets move normals, which the mesh lacks"));
    mien_mesh_destroy(mesh);
}

TEST(bad_descriptions_are_refused_with_their_cause) {
    const float broken[] = {0, 0, 0, 0, NAN, 0, 0, 0, 0};
    const uint16_t joints[] = {0, 0, 0};
    const mien_stream skin = {joints, 3, 0};
    const mien_host small = {.limits = {.vertices = 2}};
    const mien_host few = {.limits = {.targets = 1}};
    const mien_host poor = {.limits = {.memory = 200}};
    const mien_target two[2] = {{.name = "a"},
                                {.name = "b\033[2J", .positions = {broken, 3, 0, NULL, 0}}};
#define WITH_TARGET(...)                                                                           \
    { .positions = corners, .targets = &(mien_target){__VA_ARGS__}, .target_count = 1 }
    const struct {
        mien_mesh_desc desc;
        mien_status status;
        const char *words;
    } cases[] = {
        {{.positions = {NULL, 3, 0}}, MIEN_ERROR_ARGUMENT, "no positions"},
        {{.positions = {triangle, 3, 8}}, MIEN_ERROR_ARGUMENT, "stride of the positions is 8"},
        {{.positions = {broken, 3, 0}}, MIEN_ERROR_DATA, "positions are not finite at vertex 1"},
        {{.positions = corners, .normals = {triangle, 2, 0}}, MIEN_ERROR_DATA, "2 normals for 3"},
        {{.positions = corners, .target_count = 1}, MIEN_ERROR_ARGUMENT, "no targets"},
        {{.positions = corners, .tolerance = &(float){-1}}, MIEN_ERROR_ARGUMENT, "tolerance"},
        {{.positions = corners, .tolerance = &(float){NAN}}, MIEN_ERROR_ARGUMENT, "tolerance"},
        {{.positions = corners, .host = &small}, MIEN_ERROR_LIMIT, "3 vertices"},
        {{.positions = corners, .host = &poor}, MIEN_ERROR_LIMIT, "200 bytes"},
        {{.positions = corners, .targets = two, .target_count = 2, .host = &few},
         MIEN_ERROR_LIMIT,
         "2 targets"},
        {{.positions = corners, .targets = two, .target_count = 2},
         MIEN_ERROR_DATA,
         "target 1 (\"b?[2J\"): its positions are not finite at vertex 1"},
        {WITH_TARGET(.default_weight = INFINITY), MIEN_ERROR_DATA, "default weight"},
        {WITH_TARGET(.positions = {triangle, 2, 0, NULL, 0}), MIEN_ERROR_DATA, "2 positions for 3"},
        {WITH_TARGET(.positions = {triangle, 1, 0, (uint32_t[]){3}, 0}), MIEN_ERROR_DATA,
         "vertex 3, but"},
        {WITH_TARGET(.positions = {triangle, 2, 0, (uint32_t[]){1, 1}, 0}), MIEN_ERROR_DATA,
         "vertex 1 twice"},
        {WITH_TARGET(.positions = {triangle, 1, 0, (uint32_t[]){1}, 2}), MIEN_ERROR_ARGUMENT,
         "vertex numbers"},
        {WITH_TARGET(.whole_shape = true, .tangents = {triangle, 3, 12, NULL, 0}),
         MIEN_ERROR_ARGUMENT, "takes 16"},
        {{.positions = corners, .joints = skin, .influence_count = 1},
         MIEN_ERROR_ARGUMENT,
         "a skin needs"},
        {{.positions = corners, .joints = skin, .joint_weights = corners},
         MIEN_ERROR_ARGUMENT,
         "a skin needs"},
        {{.positions = corners,
          .joints = {joints, 2, 0},
          .joint_weights = corners,
          .influence_count = 1},
         MIEN_ERROR_DATA,
         "2 joints"},
        {{.positions = corners,
          .joints = skin,
          .joint_weights = {(float[]){1, -1, 1}, 3, 0},
          .influence_count = 1},
         MIEN_ERROR_DATA,
         "vertex 1 is negative"},
        {{.positions = corners,
          .joints = skin,
          .joint_weights = {broken + 2, 3, 0},
          .influence_count = 1},
         MIEN_ERROR_DATA,
         "vertex 2 is negative or not finite"},
    };
    mien_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(mien_mesh_create(&cases[i].desc, &error), error, cases[i].status,
                       cases[i].words);
        assert_null(mien_mesh_create(&cases[i].desc, NULL));
    }
    assert_refused(mien_mesh_create(NULL, &error), error, MIEN_ERROR_ARGUMENT, "no description");
}

static bool pack_and_reopen(const mien_host *host, void *context, mien_error *error) {
    mien_mesh_desc desc = *(mien_mesh_desc *)context;
    desc.host = host;
    mien_mesh *mesh = mien_mesh_create(&desc, error);
    size_t size = 0;
    const void *bytes = mesh ? mien_mesh_bytes(mesh, &size) : NULL;
    mien_mesh *opened = mesh ? mien_mesh_open(bytes, size, host, error) : NULL;
    mien_mesh_destroy(opened);
    mien_mesh_destroy(mesh);
    return opened != NULL;
}

TEST(any_allocation_may_fail) {
    test_scene scene = test_scene_create((test_scene_options){5, 1100, 30, 9, 3, false, NULL});
    fail_each_allocation(pack_and_reopen, &scene.desc);
    test_scene_destroy(&scene);
}

TEST(a_mesh_may_have_no_vertices) {
    const mien_target target = {.positions = {triangle, 0, 0, NULL, 0}};
    mien_mesh_desc desc = {.positions = {triangle, 0, 0}, .targets = &target, .target_count = 1};
    mien_error error;
    assert_ok(pack_and_reopen(NULL, &desc, &error), error);
    mien_mesh *mesh = packed(&desc);
    mien_job job = {
        .mesh = mesh, .weights = triangle + 3, .weight_count = 1, .positions = {&error, 0, 0}};
    mien_box box;
    assert_ok(mien_deform_batch(&job, 1, &error) && mien_pose_bounds(&job, &box, &error), error);
    assert_true(box.min[0] == 0 && box.max[2] == 0);
    mien_mesh_destroy(mesh);
}

/* Whatever opens must also be safe to use; the sanitizers hold it to that. */
static bool opens_and_runs(const void *bytes, size_t size, mien_job job) {
    mien_error error;
    mien_mesh *mesh = mien_mesh_open(bytes, size, NULL, &error);
    if (!mesh) {
        assert_true(error.status == MIEN_ERROR_DATA || error.status == MIEN_ERROR_LIMIT);
        return false;
    }
    mien_mesh_info info = mien_mesh_describe(mesh);
    job.mesh = mesh;
    assert_true(mien_deform(&job, &error) || error.status == MIEN_ERROR_ARGUMENT);
    for (size_t target = 0; target < info.target_count; target++) {
        float multiples[4];
        assert_true(strlen(mien_mesh_target(mesh, target).name) < size);
        assert_true(mien_mesh_read_deltas(mesh, target, MIEN_POSITIONS, info.vertex_count - 1, 1,
                                          multiples));
    }
    mien_mesh_destroy(mesh);
    return true;
}

TEST(damaged_bytes_are_refused_or_harmless) {
    test_scene scene =
        test_scene_create((test_scene_options){3, 19, 5, 2, 2, false, &(float){1e-5F}});
    mien_job job = test_scene_job(&scene, 1, 1);
    size_t size;
    const void *bytes = mien_mesh_bytes(scene.mesh, &size);
    unsigned char *copy = malloc(size);
    require(copy, "%s", "out of memory");
    memcpy(copy, bytes, size);
    assert_true(opens_and_runs(copy, size, job));
    assert_matches_reference(&scene, &job);

    size_t refused = 0;
    for (size_t i = 0; i < size; i++) {
        assert_false(opens_and_runs(copy, i, job));
        const unsigned char old = copy[i];
        const unsigned char changes[] = {(unsigned char)(old ^ 1), old ? 0 : 0xFF, 0x7F};
        for (size_t k = 0; k < COUNT_OF(changes); k++) {
            copy[i] = changes[k];
            refused += !opens_and_runs(copy, size, job);
        }
        copy[i] = old;
    }
    assert_true(refused > 1000);

    mien_error error;
    assert_refused(mien_mesh_open(copy + 4, size - 4, NULL, &error), error, MIEN_ERROR_ARGUMENT,
                   "aligned");
    assert_refused(mien_mesh_open(copy, size, &(mien_host){.limits.vertices = 18}, &error), error,
                   MIEN_ERROR_LIMIT, "19 vertices");
    assert_refused(mien_mesh_open(copy, size, &(mien_host){.limits.targets = 4}, &error), error,
                   MIEN_ERROR_LIMIT, "5 targets");
    free(copy);
    test_scene_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_delta_is_within_its_tolerance),
        cmocka_unit_test(only_what_16_bits_cannot_hold_stays_float),
        cmocka_unit_test(lists_may_be_records_at_any_alignment),
        cmocka_unit_test(many_small_targets_cost_little_more_than_their_rows),
        cmocka_unit_test(influences_are_merged_and_scaled_with_a_warning),
        cmocka_unit_test(bad_descriptions_are_refused_with_their_cause),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_mesh_may_have_no_vertices),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
