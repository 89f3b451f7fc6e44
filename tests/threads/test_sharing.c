/* Many threads on one mesh and one model. `make test` also runs this under ThreadSanitizer. */
#include "support/puppet.h"
#include "support/scene.h"

#include <pthread.h>

enum { THREADS = 8, VERTICES = 5003, BATCH = 5 };

typedef struct worker {
    pthread_t thread;
    size_t number;
    const mien_job *shared_job;
    mien_job batch[BATCH];
    const mien_model *model;
    mien_vertex played;
    bool succeeded;
} worker;

static bool play(const mien_model *model, mien_vertex *result) {
    mien_player *player = mien_player_create(model, 2, NULL, NULL);
    bool succeeded =
        player &&
        mien_player_play(player, &(mien_play){.clip = mien_model_clip(model, TALK_CLIP)}, NULL) &&
        mien_player_play(player, &(mien_play){.clip = mien_model_clip(model, NOD_CLIP), .layer = 1},
                         NULL);
    for (size_t frame = 0; succeeded && frame < 20; frame++) {
        succeeded = mien_player_update(player, 0.025F, NULL);
        mien_job job = mien_instance_job(mien_player_instance(player), 0);
        succeeded = succeeded && mien_deform_vertex(&job, 0, result, NULL);
    }
    mien_player_destroy(player);
    return succeeded;
}

static void *work(void *argument) {
    worker *self = argument;
    size_t first = VERTICES * self->number / THREADS;
    size_t end = VERTICES * (self->number + 1) / THREADS;
    mien_box box;
    self->succeeded = mien_deform_range(self->shared_job, first, end - first, NULL) &&
                      mien_deform_batch(self->batch, BATCH, NULL) &&
                      mien_pose_bounds(self->shared_job, &box, NULL) &&
                      play(self->model, &self->played);
    return NULL;
}

TEST(threads_share_a_mesh_a_job_and_a_model) {
    test_scene scene = test_scene_create((test_scene_options){1, VERTICES, 20, 7, 4, false, NULL});
    test_puppet puppet;
    describe_puppet(&puppet);
    mien_error error;
    mien_model *model = mien_model_create(&puppet.desc, &error);
    assert_ok(model, error);
    mien_job shared_job = test_scene_job(&scene, 0, 0.9F);
    static worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.number = i, .shared_job = &shared_job, .model = model};
        for (size_t k = 0; k < BATCH; k++) {
            workers[i].batch[k] = test_scene_job(&scene, k, 0.9F);
        }
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    }

    mien_vertex played;
    assert_true(play(model, &played));
    assert_matches_reference(&scene, &shared_job);
    for (size_t i = 0; i < THREADS; i++) {
        assert_true(workers[i].succeeded);
        assert_memory_equal(workers[i].batch[0].positions.data, shared_job.positions.data,
                            VERTICES * 3 * sizeof(float));
        assert_memory_equal(&workers[i].played, &played, sizeof played);
    }
    mien_model_destroy(model);
    test_scene_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_share_a_mesh_a_job_and_a_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
