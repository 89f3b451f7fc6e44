#include "support/allocator.h"
#include "support/puppet.h"
#include "support/scene.h"

static mien_error error;

static mien_mesh *make_mesh(const mien_target *targets, size_t count) {
    static const float base[] = {0, 0, 0, 3, 4, 0}, units[] = {0, 0, 1, 0, 0, 1, 0, 0};
    mien_mesh *mesh = mien_mesh_create(&(mien_mesh_desc){.positions = {base, 2, 0},
                                                         .normals = {units, 2, 0},
                                                         .colors = {units, 2, 0},
                                                         .targets = targets,
                                                         .target_count = count,
                                                         .tolerance = &(float){0}},
                                       &error);
    assert_ok(mesh, error);
    return mesh;
}

/* Returns the weights that are left. */
static const float *reduce(const mien_mesh *mesh, mien_job *job, float distance) {
    static float weights[100];
    mien_detail *detail = mien_detail_create(mesh, job->mesh, NULL, &error);
    assert_ok(detail, error);
    assert_ok(mien_detail_reduce(detail, job, distance, weights, 100, &error), error);
    assert_ptr_equal(job->mesh, mesh);
    mien_detail_destroy(detail);
    return job->weights;
}

static const float near_moves[] = {1, 0, 0, 0, 0, 0}, far_moves[] = {0, 0, 0, 0, 1, 0};
static const mien_target moves[] = {{"a", .positions = {.data = near_moves, .count = 2}},
                                    {"b", .positions = {.data = near_moves, .count = 2}},
                                    {"c", .positions = {.data = far_moves, .count = 2}}};

TEST(the_least_go_first_and_only_overlaps_add_up) {
    mien_mesh *mesh = make_mesh(moves, 3);
    const mien_job whole = {.mesh = mesh, .weights = (float[]){-3, 1, 2}, .weight_count = 3};
    static const float cases[][4] = {{0, -3, 1, 2},      {0.9F, -3, 1, 2}, {1.1F, -3, 0, 2},
                                     {2.1F, -3, 0, 0},   {3.9F, -3, 0, 0}, {4.1F, 0, 0, 0},
                                     {INFINITY, 0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mien_job job = whole;
        assert_floats_near(reduce(mesh, &job, cases[i][0]), 3, cases[i] + 1);
    }
    mien_job job = whole;
    job.transform = (const float[]){0, 2, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 9, 9, 9, 1};
    assert_floats(reduce(mesh, &job, 2.1F), -3, 0, 2);
    job.weights = whole.weights;
    job.transform = (const float[16]){[15] = 1};
    assert_floats(reduce(mesh, &job, 0.1F), 0, 0, 0);
    mien_mesh_destroy(mesh);
}

TEST(changes_that_move_nothing_still_count) {
    static const float tint[] = {0.5F, 0, 0, 0, 0, 0, 0, 0};
    const mien_target targets[] = {{"blush", .colors = {.data = tint, .count = 2}},
                                   {"wrinkle", .normals = {.data = tint, .count = 2}}};
    mien_mesh *mesh = make_mesh(targets, 2);
    /* Half of the range on a mesh 5 across counts as 2.5. */
    const mien_job whole = {.mesh = mesh, .weights = (float[]){1, 0.1F}, .weight_count = 2};
    mien_job jobs[] = {whole, whole, whole};
    assert_floats(reduce(mesh, &jobs[0], 0.2F), 1, 0.1F);
    assert_floats(reduce(mesh, &jobs[1], 2), 1, 0);
    assert_floats(reduce(mesh, &jobs[2], 3), 0, 0);
    mien_mesh_destroy(mesh);
}

TEST(no_vertex_strays_past_the_distance) {
    size_t dropped = 0;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        test_scene scene =
            test_scene_create((test_scene_options){seed, 301, 4 * (size_t)seed, seed % 2 ? 5 : 0,
                                                   seed % 2 ? 3 : 0, .positions_only = true});
        mien_job whole = test_scene_job(&scene, seed, 0.7F);
        mien_job job = test_scene_job(&scene, seed, 0.7F);
        float distance = powf(10, (float)(seed % 5) - 2);
        reduce(scene.mesh, &job, distance);
        assert_ok(mien_deform(&whole, &error) && mien_deform(&job, &error), error);
        float rounding;
        assert_ok(mien_pose_error(&whole, MIEN_POSITIONS, &rounding, &error), error);
        const float *a = whole.positions.data, *b = job.positions.data;
        for (size_t i = 0; i < 3 * 301; i += 3) {
            float stray = hypotf(hypotf(a[i] - b[i], a[i + 1] - b[i + 1]), a[i + 2] - b[i + 2]);
            assert_near(stray, 0, distance + rounding);
        }
        for (size_t t = 0; t < whole.weight_count; t++) {
            dropped += job.weights[t] != whole.weights[t];
        }
        test_scene_destroy(&scene);
    }
    assert_true(dropped > 100);
}

TEST(a_leaders_weights_drive_meshes_with_other_targets_or_none) {
    const mien_target others[] = {{"c", .default_weight = 0},
                                  {NULL, .default_weight = 0},
                                  {"a", .default_weight = 0},
                                  {"z", .default_weight = 0.5F}};
    mien_mesh *leader = make_mesh(moves, 3), *low = make_mesh(others, 4),
              *bare = make_mesh(NULL, 0);
    mien_job job = {.mesh = leader, .weights = (float[]){1, 2, 3}, .weight_count = 3};
    mien_job shorter = job, rigid = job;
    assert_floats(reduce(low, &job, 0), 3, 2, 1, 0.5F);
    shorter.weight_count = 1;
    assert_floats(reduce(low, &shorter, 0), 0, 0, 1, 0.5F);
    reduce(bare, &rigid, 1);
    assert_vertex_at(rigid, 1, 3, 4, 0);
    mien_mesh_destroy(bare);
    mien_mesh_destroy(low);
    mien_mesh_destroy(leader);
}

TEST(misuse_is_refused) {
    mien_mesh *mesh = make_mesh(moves, 3);
    mien_detail *detail = mien_detail_create(mesh, NULL, NULL, &error);
    float own[3] = {NAN}, room[3];
    mien_job job = {.mesh = mesh, .weights = own, .weight_count = 3};
    assert_misuse(mien_detail_create(NULL, NULL, NULL, &error), "NULL");
    assert_misuse(mien_detail_reduce(detail, NULL, 1, room, 3, &error), "leader");
    assert_misuse(mien_detail_reduce(detail, &(mien_job){.mesh = NULL}, 1, room, 3, &error),
                  "leader");
    assert_misuse(mien_detail_reduce(detail, &job, NAN, room, 3, &error), "distance");
    assert_misuse(mien_detail_reduce(detail, &job, 1, room, 2, &error), "room for 3");
    assert_misuse(mien_detail_reduce(detail, &job, 1, NULL, 3, &error), "room for 3");
    assert_misuse(mien_detail_reduce(detail, &job, 1, own, 3, &error), "room for 3");
    assert_misuse(mien_detail_reduce(detail, &job, 1, room, 3, &error), "finite");
    assert_misuse(mien_link_create(NULL, NULL, NULL, &error), "leader");
    mien_detail_destroy(detail);
    mien_mesh_destroy(mesh);
}

/* The puppet with its nodes in another order, its face's targets renamed and its teeth elsewhere.
 */
static mien_model *make_follower(const mien_rig *rig) {
    static const char *const names[] = {"blink", "smile", "happy", "extra", "brow"};
    test_puppet puppet;
    describe_puppet(&puppet);
    puppet.groups[0].target_names = names;
    puppet.nodes[FACE_NODE].name = "low face";
    puppet.nodes[TEETH_NODE].translation[0] = 50;
    puppet.nodes[JAW_NODE].name = "neck";
    puppet.nodes[NECK_NODE].name = "hips";
    puppet.desc.rig = rig ? *rig : puppet.desc.rig;
    return make_model(&puppet.desc);
}

TEST(a_link_drives_another_model_by_name) {
    mien_rig rig = puppet_rig();
    mien_model *high = make_puppet(&rig);
    mien_instance *leader = make_instance(high);
    assert_ok(mien_instance_set(leader, "happy", 0.5F, &error) &&
                  mien_instance_set(leader, "blink", 1, &error) &&
                  mien_instance_sample(leader, mien_model_clip(high, NOD_CLIP), 1, &error),
              error);
    mien_instance_channels(leader)[TEETH_SMILE] = 2;
    assert_ok(mien_instance_update(leader, &error), error);

    /* Without a rig it takes the leader's binds; with one, its own. */
    mien_expression own = {"happy", &(mien_bind){FACE_NODE, 3, 4}, .bind_count = 1};
    const mien_rig *rigs[] = {NULL, &(mien_rig){.expressions = &own, .expression_count = 1}};
    static const float wanted[][6] = {{0.5F, 0.25F, 0.5F, 0, 0.25F, 2}, {0, 0, 0.25F, 2, 0.25F, 2}};
    for (size_t i = 0; i < 2; i++) {
        mien_model *low = make_follower(rigs[i]);
        mien_instance *follower = make_instance(low);
        mien_link *link = mien_link_create(high, low, NULL, &error);
        assert_ok(link && mien_link_apply(link, leader, follower, &error), error);
        assert_floats_near(mien_instance_weights(follower, FACE_NODE, NULL), 6, wanted[i]);
        assert_floats(mien_instance_node(follower, JAW_NODE).rotation, 0, 0, 0.70711F, 0.70711F);
        assert_floats(mien_instance_node(follower, TEETH_NODE).translation, 50, 0, 0);
        assert_misuse(mien_link_apply(link, follower, follower, &error), "link's models");
        assert_misuse(mien_link_apply(link, leader, leader, &error), "link's models");
        mien_link_destroy(link);
        mien_instance_destroy(follower);
        mien_model_destroy(low);
    }
    mien_instance_destroy(leader);
    mien_model_destroy(high);
}

static bool make_detail_and_link(const mien_host *host, void *context, mien_error *failure) {
    mien_detail *detail = mien_detail_create(mien_model_mesh(context, 0), NULL, host, failure);
    mien_link *link = detail ? mien_link_create(context, context, host, failure) : NULL;
    bool made = link != NULL;
    mien_link_destroy(link);
    mien_detail_destroy(detail);
    return made;
}

TEST(running_out_of_memory_is_an_error) {
    mien_model *model = make_puppet(NULL);
    fail_each_allocation(make_detail_and_link, model);
    mien_model_destroy(model);
}

TEST(small_targets_on_a_large_mesh_are_measured_where_they_lie) {
    /* Reading every target at every vertex would take 2^33 steps. */
    enum { VERTICES = 1 << 20, TARGETS = 8192 };
    static mien_target targets[TARGETS];
    static uint32_t vertices[TARGETS];
    static float weights[TARGETS], left[TARGETS];
    for (uint32_t t = 0; t < TARGETS; t++) {
        vertices[t] = t * (VERTICES / TARGETS);
        targets[t].positions = (mien_deltas){near_moves, 1, .vertices = &vertices[t]};
    }
    float *base = calloc(VERTICES, 3 * sizeof *base);
    mien_mesh *mesh = mien_mesh_create(&(mien_mesh_desc){.positions = {base, VERTICES, 0},
                                                         .targets = targets,
                                                         .target_count = TARGETS},
                                       &error);
    free(base);
    mien_detail *detail = mesh ? mien_detail_create(mesh, NULL, NULL, &error) : NULL;
    assert_ok(detail, error);
    weights[1] = weights[TARGETS - 2] = 1;
    weights[TARGETS - 1] = 2;
    mien_job job = {.mesh = mesh, .weights = weights, .weight_count = TARGETS};
    assert_ok(mien_detail_reduce(detail, &job, 1.5F, left, TARGETS, &error), error);
    assert_true(left[1] == 0 && left[TARGETS - 2] == 0 && left[TARGETS - 1] == 2);
    mien_detail_destroy(detail);
    mien_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_go_first_and_only_overlaps_add_up),
        cmocka_unit_test(changes_that_move_nothing_still_count),
        cmocka_unit_test(no_vertex_strays_past_the_distance),
        cmocka_unit_test(a_leaders_weights_drive_meshes_with_other_targets_or_none),
        cmocka_unit_test(misuse_is_refused),
        cmocka_unit_test(a_link_drives_another_model_by_name),
        cmocka_unit_test(running_out_of_memory_is_an_error),
        cmocka_unit_test(small_targets_on_a_large_mesh_are_measured_where_they_lie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
