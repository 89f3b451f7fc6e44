#include "common/backends.h"
#include "gl/headless.h"
#include "support/scene.h"
#include "support/test.h"

TEST(a_batch_of_several_meshes_fills_its_outputs) {
    enum { VERTICES = 70 };
    test_scene first =
        test_scene_create((test_scene_options){.vertex_count = VERTICES, .target_count = 5});
    test_scene second = test_scene_create((test_scene_options){
        .vertex_count = 9, .target_count = 80, .joint_count = 4, .influence_count = 2});
    test_scene *scenes[] = {&first, &first, &second, &first};
    mien_job jobs[5];
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        jobs[i] = test_scene_job(scenes[i], i, 0.8F);
    }
    float spaced[VERTICES][4] = {{0}};
    jobs[4] = jobs[3];
    jobs[4].positions =
        (mien_output){.data = spaced, .count = VERTICES, .stride = sizeof spaced[0]};
    jobs[4].normals.data = NULL;

    mien_error error;
    assert_ok(gl_backend_deform(jobs, COUNT_OF(jobs), &error), error);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        assert_matches_reference(scenes[i], &jobs[i]);
    }
    const float *tight = jobs[3].positions.data;
    for (size_t i = 0; i < 4 * VERTICES; i++) {
        assert_near(spaced[i / 4][i % 4], i % 4 < 3 ? tight[i - i / 4] : 0, 0);
    }
    jobs[4].positions.count--;
    assert_refused(gl_backend_deform(jobs, COUNT_OF(jobs), &error), error, MIEN_ERROR_ARGUMENT,
                   "positions");
    test_scene_destroy(&first);
    test_scene_destroy(&second);
}

TEST(no_context_is_an_error) {
    mien_error error;
    assert_refused(mien_gl_create(&(mien_gl_desc){.load = headless_load}, &error), error,
                   MIEN_ERROR_DEVICE, "no OpenGL context");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_of_several_meshes_fills_its_outputs),
        cmocka_unit_test(no_context_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
