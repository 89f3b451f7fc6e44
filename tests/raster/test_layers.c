#include "raster/device.h"
#include "support/allocator.h"
#include "support/scene.h"
#include "support/test.h"

/* As a shader that uses the layout would. */
static float blend(const float *texels, mien_layers_size size, const float *vectors,
                   size_t attribute, size_t vertex, size_t axis) {
    double sum = 0;
    for (size_t target = 0; target < size.layers / 3; target++) {
        size_t row = (3 * target + attribute) * size.height + vertex / size.width;
        const float *texel = texels + 4 * (row * size.width + vertex % size.width);
        assert_near(texel[3], 0, 0);
        sum += (double)vectors[target] * texel[axis];
    }
    return (float)sum;
}

TEST(blending_the_layers_gives_the_pose) {
    enum { VERTICES = 301, TARGETS = 70, VECTORS = 18 };
    test_scene scene = test_scene_create(
        (test_scene_options){.seed = 1, .vertex_count = VERTICES, .target_count = TARGETS});
    mien_job job = test_scene_job(&scene, 2, 0.7F);
    job.transform = NULL;
    mien_error error;
    assert_ok(mien_deform(&job, &error), error);
    mien_layers_size size;
    float *texels = device_read_layers(scene.mesh, NULL, &size, &error);
    assert_ok(texels, error);
    assert_int_equal(size.layers, 3 * TARGETS);
    float vectors[4 * VECTORS];
    assert_ok(mien_layers_pack_weights(&job, vectors, VECTORS, &error), error);

    for (mien_attribute attribute = 0; attribute <= MIEN_TANGENTS; attribute++) {
        float *output = mien_job_output(&job, attribute).data;
        for (size_t v = 0; v < VERTICES; v++, output += mien_attribute_width(attribute)) {
            assert_true(mien_mesh_read_base(scene.mesh, attribute, v, 1, output));
            for (size_t axis = 0; axis < 3; axis++) {
                output[axis] += blend(texels, size, vectors, attribute, v, axis);
            }
            float length = hypotf(output[0], hypotf(output[1], output[2]));
            for (size_t axis = 0; attribute != MIEN_POSITIONS && axis < 3; axis++) {
                output[axis] /= length;
            }
        }
    }
    assert_matches_reference(&scene, &job);
    free(texels);
    test_scene_destroy(&scene);
}

static bool make_layers(const mien_host *host, void *mesh, mien_error *error) {
    mien_layers_size size;
    float *texels = device_read_layers(mesh, host, &size, error);
    bool made = texels != NULL;
    free(texels);
    return made;
}

static bool make_layers_for(size_t target_count, const mien_host *host, mien_error *error) {
    test_scene scene = test_scene_create((test_scene_options){
        .vertex_count = 40, .target_count = target_count, .positions_only = true});
    bool made = make_layers(host, scene.mesh, error);
    test_scene_destroy(&scene);
    return made;
}

TEST(it_stops_at_the_limits) {
    mien_error error;
    size_t most = device_layer_limit() / 3;
    assert_ok(make_layers_for(most, NULL, &error), error);
    assert_refused(make_layers_for(most + 1, NULL, &error), error, MIEN_ERROR_LIMIT,
                   "texture layers, and the device has");
    assert_refused(make_layers_for(50, &(mien_host){.limits.memory = 50000}, &error), error,
                   MIEN_ERROR_LIMIT, "bytes of texture layers");
    assert_refused(make_layers_for(0, NULL, &error), error, MIEN_ERROR_ARGUMENT, "no targets");
    assert_refused(make_layers(NULL, NULL, &error), error, MIEN_ERROR_ARGUMENT, "NULL");
}

TEST(weights_are_packed_and_padded) {
    test_scene scene =
        test_scene_create((test_scene_options){.vertex_count = 3, .target_count = 5});
    float weights[] = {1, -2, 3, 4, 5, 6};
    mien_job job = {.mesh = scene.mesh, .weights = weights};
    mien_error error;
    for (job.weight_count = 0; job.weight_count <= COUNT_OF(weights); job.weight_count++) {
        float vectors[12];
        memset(vectors, 0xFF, sizeof vectors);
        assert_ok(mien_layers_pack_weights(&job, vectors, 3, &error), error);
        for (size_t i = 0; i < COUNT_OF(vectors); i++) {
            assert_near(vectors[i], i < job.weight_count && i < 5 ? weights[i] : 0, 0);
        }
    }
    job.weight_count = 5;
    float vectors[8];
    assert_refused(mien_layers_pack_weights(&job, vectors, 1, &error), error, MIEN_ERROR_ARGUMENT,
                   "need 2 vectors");
    weights[1] = NAN;
    assert_refused(mien_layers_pack_weights(&job, vectors, 2, &error), error, MIEN_ERROR_ARGUMENT,
                   "weight");
    test_scene_destroy(&scene);
}

TEST(any_allocation_may_fail) {
    test_scene scene =
        test_scene_create((test_scene_options){.vertex_count = 99, .target_count = 2});
    fail_each_allocation(make_layers, scene.mesh);
    test_scene_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blending_the_layers_gives_the_pose),
        cmocka_unit_test(it_stops_at_the_limits),
        cmocka_unit_test(weights_are_packed_and_padded),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
