/* What a job means, whatever the kernel: its weights, its refusals and its bounds. */
#include "support/allocator.h"
#include "support/test.h"

static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* Two vertices, at x = 0 and 1, that follow joints 0 and 2. Target t lifts vertex t by 1. */
static mien_mesh *two_vertices(const mien_host *host) {
    const float lifts[] = {0, 0, 1, 0, 0, 0, 0, 0, 1};
    const mien_target targets[] = {{.positions = {lifts, 2, 0, NULL, 0}},
                                   {.positions = {lifts + 3, 2, 0, NULL, 0}}};
    mien_error error;
    mien_mesh *mesh =
        mien_mesh_create(&(mien_mesh_desc){.positions = {(float[]){0, 0, 0, 1, 0, 0}, 2, 0},
                                           .joints = {(uint16_t[]){0, 2}, 2, 0},
                                           .joint_weights = {(float[]){1, 1}, 2, 0},
                                           .influence_count = 1,
                                           .targets = targets,
                                           .target_count = 2,
                                           .host = host},
                         &error);
    assert_ok(mesh, error);
    return mesh;
}

TEST(any_finite_weight_counts_and_nothing_is_allocated) {
    test_host host;
    test_host_init(&host);
    mien_mesh *mesh = two_vertices(&host.host);
    size_t allocations = host.allocations;
    static const struct {
        float weights[3];
        size_t count;
        float lifts[2];
    } cases[] = {{{-0.7F, 2500}, 2, {-0.7F, 2500}},
                 {{1, 1e-12F}, 2, {1, 1e-12F}},
                 {{3, 4}, 1, {3, 0}},
                 {{1, 2, NAN}, 3, {1, 2}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float got[6];
        mien_job job = {.mesh = mesh,
                        .weights = cases[i].weights,
                        .weight_count = cases[i].count,
                        .positions = {got, 2, 0}};
        assert_true(mien_deform(&job, NULL));
        assert_near(got[2], cases[i].lifts[0], 2e-7 * fabsf(cases[i].lifts[0]));
        assert_near(got[5], cases[i].lifts[1], 2e-7 * fabsf(cases[i].lifts[1]));
    }
    assert_int_equal(host.allocations, allocations);
    mien_mesh_destroy(mesh);
}

TEST(bad_jobs_are_refused_before_anything_is_written) {
    mien_mesh *mesh = two_vertices(NULL);
    float output[6] = {7};
    float matrices[48] = {0};
    matrices[16 + 5] = INFINITY;
    const mien_output positions = {output, 2, 0};
    const struct {
        mien_job job;
        mien_status status;
        const char *words;
    } cases[] = {
        {{.positions = positions}, MIEN_ERROR_ARGUMENT, "no mesh"},
        {{.mesh = mesh, .weight_count = 1}, MIEN_ERROR_ARGUMENT, "no array"},
        {{.mesh = mesh, .joint_count = 1}, MIEN_ERROR_ARGUMENT, "no array"},
        {{.mesh = mesh, .weights = (float[]){0, NAN}, .weight_count = 2, .positions = positions},
         MIEN_ERROR_ARGUMENT,
         "weight 1 is not finite"},
        {{.mesh = mesh, .joints = matrices, .joint_count = 2},
         MIEN_ERROR_ARGUMENT,
         "needs 3 joints"},
        {{.mesh = mesh, .joints = matrices, .joint_count = 3},
         MIEN_ERROR_ARGUMENT,
         "joint 1 is not finite"},
        {{.mesh = mesh, .transform = matrices + 16}, MIEN_ERROR_ARGUMENT, "transform"},
        {{.mesh = mesh, .positions = positions, .normals = positions},
         MIEN_ERROR_ARGUMENT,
         "normals, which the mesh lacks"},
        {{.mesh = mesh, .positions = {output, 1, 0}}, MIEN_ERROR_ARGUMENT, "room for 1 positions"},
        {{.mesh = mesh, .positions = {output, 2, 11}}, MIEN_ERROR_ARGUMENT, "stride"},
        {{.mesh = mesh, .positions = positions, .kernel = MIEN_KERNEL_COUNT},
         MIEN_ERROR_UNSUPPORTED,
         "unknown kernel"},
    };
    mien_error error;
    const mien_job good = {.mesh = mesh, .positions = positions};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(mien_deform(&cases[i].job, &error), error, cases[i].status, cases[i].words);
        assert_refused(mien_deform_batch((mien_job[]){good, cases[i].job}, 2, &error), error,
                       cases[i].status, "job 1: ");
    }
    mien_vertex vertex;
    mien_box box;
    float bound;
    assert_refused(mien_deform(NULL, &error), error, MIEN_ERROR_ARGUMENT, "no mesh");
    assert_refused(mien_deform_batch(NULL, 1, &error), error, MIEN_ERROR_ARGUMENT, "no jobs");
    assert_refused(mien_deform_range(&good, 1, SIZE_MAX, &error), error, MIEN_ERROR_ARGUMENT,
                   "past the mesh's 2");
    assert_refused(mien_deform_vertex(&good, 2, &vertex, &error), error, MIEN_ERROR_ARGUMENT,
                   "past the mesh's 2");
    assert_refused(mien_deform_vertex(&cases[3].job, 0, &vertex, &error), error,
                   MIEN_ERROR_ARGUMENT, "weight 1");
    assert_refused(mien_pose_bounds(&cases[3].job, &box, &error), error, MIEN_ERROR_ARGUMENT,
                   "weight 1");
    assert_refused(mien_pose_error(&cases[3].job, MIEN_POSITIONS, &bound, &error), error,
                   MIEN_ERROR_ARGUMENT, "weight 1");
    assert_refused(mien_pose_error(&good, MIEN_ATTRIBUTE_COUNT, &bound, &error), error,
                   MIEN_ERROR_ARGUMENT, "attribute");
    assert_true(mien_deform_range(&good, 0, 0, &error) && mien_deform_batch(NULL, 0, &error));
    assert_true(output[0] == 7);
    mien_mesh_destroy(mesh);
}

TEST(bounds_follow_the_weights_and_each_joint) {
    mien_mesh *mesh = two_vertices(NULL);
    float joints[48];
    for (size_t i = 0; i < 48; i++) {
        joints[i] = identity[i % 16];
    }
    joints[16 + 12] = 1000; /* a joint that moves no vertex */
    joints[32] = -3;
    joints[32 + 13] = 5;
    /* The skin leaves the transform out. */
    mien_job job = {.mesh = mesh,
                    .weights = (float[]){-2, 0.5F},
                    .weight_count = 2,
                    .joints = joints,
                    .joint_count = 3,
                    .transform = joints + 16};
    const mien_box want = {{-3, 0, -2}, {0, 5, 0.5F}};
    mien_box box;
    assert_true(mien_pose_bounds(&job, &box, NULL));
    for (size_t axis = 0; axis < 3; axis++) {
        assert_near(box.min[axis], want.min[axis], 2e-5);
        assert_near(box.max[axis], want.max[axis], 2e-5);
    }
    job = (mien_job){.mesh = mesh, .weights = (float[]){3e38F, 3e38F}, .weight_count = 2};
    assert_true(mien_pose_bounds(&job, &box, NULL) && box.max[2] == INFINITY);
    mien_mesh_destroy(mesh);
}

TEST(the_error_bound_is_the_weighted_packing_error) {
    const float base[] = {0, 0, 0, 1, 0, 0};
    const float deltas[] = {0.3F, 0, 0, 0.1234F, 0, 0};
    const mien_target target = {.positions = {deltas, 2, 0, NULL, 0}};
    mien_mesh *mesh = mien_mesh_create(&(mien_mesh_desc){.positions = {base, 2, 0},
                                                         .targets = &target,
                                                         .target_count = 1,
                                                         .tolerance = &(float){0.052F}},
                                       NULL);
    assert_non_null(mesh);
    /* The step is 0.1, so the second delta is out by 0.0234. */
    const float doubling[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
    mien_job job = {
        .mesh = mesh, .weights = &(float){-3}, .weight_count = 1, .transform = doubling};
    float bound;
    assert_true(mien_pose_error(&job, MIEN_POSITIONS, &bound, NULL));
    assert_near(bound, 6 * 0.0234, 1e-5);
    assert_true(mien_pose_error(&(mien_job){.mesh = mesh}, MIEN_POSITIONS, &bound, NULL) &&
                bound == 0);
    mien_mesh_destroy(mesh);
}

TEST(text_is_made_printable) {
    char text[] = "a\n\x7F\xC2\x9B \xC3\xA9\xE3\x81\xBE\xF0\x9F\x98\x80 "
                  "\xC0\xAF\xE0\x80\x80\xED\xA0\x80\xF4\x90\x80\x80\xF0\x80\xFF\xE3\x81";
    mien_make_printable(text);
    assert_string_equal(text, "a???? \xC3\xA9\xE3\x81\xBE\xF0\x9F\x98\x80 ?????????????????");
    assert_string_equal(mien_version(), MIEN_VERSION);
}

TEST(an_identity_transform_is_no_transform) {
    mien_mesh *mesh = two_vertices(NULL);
    float got[6], bound = 1;
    mien_job job = {.mesh = mesh, .transform = identity, .positions = {got, 2, 0}};
    assert_true(mien_deform(&job, NULL) && mien_pose_error(&job, MIEN_POSITIONS, &bound, NULL));
    assert_true(got[3] == 1 && bound == 0);
    for (size_t i = 0; i < 3; i++) {
        float matrix[16];
        memcpy(matrix, identity, sizeof matrix);
        matrix[12 + i] = 1e-3F;
        job.transform = matrix;
        assert_true(mien_deform(&job, NULL) && got[i] == 1e-3F);
    }
    mien_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_finite_weight_counts_and_nothing_is_allocated),
        cmocka_unit_test(bad_jobs_are_refused_before_anything_is_written),
        cmocka_unit_test(bounds_follow_the_weights_and_each_joint),
        cmocka_unit_test(the_error_bound_is_the_weighted_packing_error),
        cmocka_unit_test(text_is_made_printable),
        cmocka_unit_test(an_identity_transform_is_no_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
