/* Reading meshopt and Draco data. */
#include "gltf_sample.h"

#include <meshoptimizer.h>
#include <stdio.h>
#include <unistd.h>

/* Makes the sample's view `view` stand for these compressed bytes. */
static void attach(sample *s, int view, const char *vendor, const void *bytes, size_t size,
                   const char *fields) {
    char change[400];
    (void)snprintf(change, sizeof change,
                   "bufferViews/%d/extensions/%s_meshopt_compression={'buffer':0,'byteOffset':%zu,"
                   "'byteLength':%zu,%s}",
                   view, vendor, s->size, size, fields);
    sample_view(s, bytes, size);
    sample_change(s, change);
}

TEST(meshopt_filters_are_undone) {
    sample *s = sample_create();
    unsigned char filtered[48];
    unsigned char packed[1024];
    meshopt_encodeFilterOct(filtered, 4, 4, 8, (const float[16]){-1, [5] = 1, [10] = 1, [14] = -1});
    attach(s, SAMPLE_NORMALS, "KHR", packed,
           meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 4, 4),
           "'count':4,'byteStride':4,'mode':'ATTRIBUTES','filter':'OCTAHEDRAL'");
    /* A mantissa of 3 and an exponent of -1. */
    attach(
        s, SAMPLE_POSITIONS, "EXT", packed,
        meshopt_encodeVertexBuffer(packed, sizeof packed, (const uint32_t[12]){0xFF000003}, 4, 12),
        "'count':4,'byteStride':12,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'");
    meshopt_encodeFilterQuat(filtered, 2, 8, 16, (const float[]){0, 0, 0, 1, 0, 1, 0, 0});
    attach(s, SAMPLE_TRANSLATION_KEYS, "EXT", packed,
           meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 2, 8),
           "'count':2,'byteStride':8,'mode':'ATTRIBUTES','filter':'QUATERNION'");
    attach(
        s, SAMPLE_INDICES, "EXT", packed,
        meshopt_encodeIndexSequence(packed, sizeof packed, (const unsigned[]){3, 2, 1, 1, 2, 0}, 6),
        "'count':6,'byteStride':2,'mode':'INDICES','filter':'NONE'");
    sample_change(
        s, "accessors/1/componentType=5120;accessors/1/normalized=true;bufferViews/1/byteStride=4;"
           "accessors/"
           "11={'bufferView':11,'componentType':5122,'normalized':true,'type':'VEC4','count':2};"
           "animations/0/channels/1/target/path='rotation'");
    const mien_model_desc *desc = sample_load(s);
    assert_floats(desc->meshes->normals.data, FLOATS(-1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -1));
    assert_floats(desc->meshes->positions.data, FLOATS(1.5F, 0, 0));
    assert_floats(desc->clips->curves[1].values, FLOATS(0, 0, 0, 1, 0, 1, 0, 0));
    assert_int_equal(desc->groups->primitives->indices[0], 3);
    sample_destroy(s);
}

TEST(an_old_meshopt_library_says_what_it_lacks_or_takes_the_fallback) {
    if (MESHOPTIMIZER_VERSION >= 230) {
        print_message("the linked meshoptimizer has codec 1\n");
        skip();
    }
    sample *s = sample_create();
    attach(s, SAMPLE_OUT, "KHR", "\xA1", 1, "'count':1,'byteStride':12,'mode':'ATTRIBUTES'");
    assert_refused(sample_try(s), s->error, MIEN_ERROR_UNSUPPORTED, "codec 1");
    attach(s, SAMPLE_OUT, "KHR", "\xA0", 1, "'count':3,'byteStride':4,'filter':'COLOR'");
    assert_refused(sample_try(s), s->error, MIEN_ERROR_UNSUPPORTED, "colour filter");
    sample_change(s, "buffers/+={'byteLength':12,'uri':'data:\\u003bbase64,AACAPwAAAAAAAAAA'};"
                     "bufferViews/5/buffer=1;bufferViews/5/byteOffset=0");
    assert_floats(sample_load(s)->meshes->targets[1].positions.data, FLOATS(1, 0, 0));
    sample_destroy(s);
}

/* The sample's square, positions only, as Draco 1.5 encodes it in each of its two methods. */
static const unsigned char sequential[] = {
    68, 82, 65,  67, 79, 2, 2, 1, 0, 0, 0, 2, 4,  1, 0,  1, 2, 2,  1,   3,   1,   1,  0,
    9,  3,  0,   0,  2,  0, 1, 1, 0, 3, 3, 1, 48, 1, 16, 3, 0, 40, 130, 136, 17,  0,  0,
    0,  0,  255, 0,  0,  0, 0, 0, 0, 0, 0, 0, 0,  0, 0,  0, 0, 0,  0,   0,   128, 63, 8};
static const unsigned char edgebreaker[] = {
    68, 82, 65, 67, 79,  2, 2, 1, 1, 0, 0, 0, 4, 2, 0, 2, 0,  0, 1,  31, 255, 1,  17,  1,  255,
    0,  0,  1,  0,  9,   3, 0, 0, 2, 1, 1, 1, 0, 3, 3, 1, 48, 1, 16, 3,  0,   36, 130, 74, 4,
    0,  0,  0,  0,  255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,  0, 0,  0,  0,   0,  128, 63, 8};

#define DRACO PRIMITIVE "extensions/KHR_draco_mesh_compression/"

static sample *draco_sample(const void *bytes, size_t size) {
    sample *s = sample_create();
    sample_view(s, bytes, size);
    sample_change(s, "accessors/0/bufferView=;accessors/3/bufferView=;"
                     "extensionsUsed=['KHR_draco_mesh_compression'];"
                     "extensionsRequired=['KHR_draco_mesh_compression'];" DRACO
                     "bufferView=14;" DRACO "attributes/POSITION=0");
    return s;
}

static void skip_without_draco(void) {
    sample *s = draco_sample(sequential, sizeof sequential);
    bool lacking = !sample_try(s) && s->error.status == MIEN_ERROR_UNSUPPORTED &&
                   strstr(s->error.message, "MIEN_DRACO");
    sample_destroy(s);
    if (lacking) {
        print_message("this build lacks Draco\n");
        skip();
    }
}

/* Draco may reorder vertices, so this adds up the triangles' signed areas. */
static void assert_is_the_square(const mien_model_desc *desc, size_t index) {
    const mien_primitive *primitive = &desc->groups->primitives[index];
    const float *positions = desc->meshes[primitive->mesh].positions.data;
    assert_int_equal(primitive->index_count, 6);
    for (size_t i = 0; i < 6; i += 3) {
        const float *a = positions + 3 * primitive->indices[i];
        const float *b = positions + 3 * primitive->indices[i + 1];
        const float *c = positions + 3 * primitive->indices[i + 2];
        assert_near((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 1, 1e-6);
    }
}

TEST(draco_primitives_are_decoded_and_written_back_plain) {
    skip_without_draco();
    sample *s = draco_sample(edgebreaker, sizeof edgebreaker);
    sample_view(s, sequential, sizeof sequential);
    /* The same accessor, from the same data and from other data. */
    sample_change(
        s,
        "meshes/0/primitives/+={'attributes':{'POSITION':0},'indices':3,'extensions':{"
        "'KHR_draco_mesh_compression':{'bufferView':14,'attributes':{'POSITION':0,'COLOR_0':5}}}};"
        "meshes/0/primitives/+={'attributes':{'POSITION':0},'mode':5,'extensions':{"
        "'KHR_draco_mesh_compression':{'bufferView':15,'attributes':{'POSITION':0}}}}");
    const mien_model_desc *desc = sample_load(s);
    assert_ptr_equal(desc->meshes[0].positions.data, desc->meshes[1].positions.data);
    assert_ptr_not_equal(desc->meshes[0].positions.data, desc->meshes[2].positions.data);
    for (size_t round = 0; round < 2; round++) {
        for (size_t p = 0; p < 3; p++) {
            assert_is_the_square(desc, p);
        }
        desc = sample_rewrite(s, (mien_glb_options){0});
    }
    assert_field(s, "extensionsRequired", "");
    assert_field(s, PRIMITIVE "extensions", "");
    sample_destroy(s);
}

TEST(a_plain_copy_beside_draco_data_is_used_unless_draco_is_required) {
    sample *s = draco_sample("junk", 4);
    sample_change(s, "accessors/0/bufferView=0;accessors/3/bufferView=3");
    assert_null(sample_try(s));
    sample_change(s, "extensionsRequired=");
    assert_is_the_square(sample_load(s), 0);
    sample_destroy(s);
}

TEST(bad_draco_data_is_refused) {
    skip_without_draco();
    for (size_t size = 0; size < sizeof edgebreaker; size++) {
        sample *s = draco_sample(edgebreaker, size);
        assert_refused(sample_try(s), s->error, MIEN_ERROR_DATA, "Draco");
        sample_destroy(s);
    }
    static const char *const changes[] = {
        DRACO "bufferView=",    DRACO "attributes/POSITION=1", DRACO "attributes/POSITION='x'",
        PRIMITIVE "indices=99", "accessors/0/type='x'",        "bufferViews/14/byteLength=9999"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        sample *s = draco_sample(edgebreaker, sizeof edgebreaker);
        sample_change(s, changes[i]);
        assert_refused(sample_try(s), s->error, MIEN_ERROR_DATA, "KHR_draco_mesh_compression");
        sample_destroy(s);
    }
    /* 268 million triangles, and then as many vertices. */
    static const char *const bombs[] = {"DRACO\2\2\1\0\0\0\xFF\xFF\xFF\x7F\4",
                                        "DRACO\2\2\1\0\0\0\4\xFF\xFF\xFF\x7F"};
    for (size_t i = 0; i < COUNT_OF(bombs); i++) {
        sample *s = draco_sample(bombs[i], 16);
        assert_refused(sample_try(s), s->error, MIEN_ERROR_LIMIT, "limit");
        sample_destroy(s);
    }
}

TEST(decoding_draco_survives_failed_allocations) {
    skip_without_draco();
    sample *s = draco_sample(sequential, sizeof sequential);
    mien_bytes glb = sample_glb(s);
    fail_each_allocation(load_glb, &glb);
    sample_destroy(s);
}

TEST(the_draco_data_decides_how_many_vertices_there_are) {
    skip_without_draco();
    sample *s = draco_sample(edgebreaker, sizeof edgebreaker);
    sample_change(s, "accessors/0/count=6");
    assert_is_the_square(sample_load(s), 0);
    assert_warned(s, "count of 6 gives way to the 4");
    sample_destroy(s);
}

/* How far vertex `v` of `a` is from the nearest of `b`, in position and deltas together. */
static double nearest_in(const mien_mesh_desc *a, size_t v, const mien_mesh_desc *b) {
    double nearest = INFINITY;
    for (size_t w = 0; w < b->positions.count; w++) {
        double gap = 0;
        for (size_t c = 0; c < 3; c++) {
            gap += fabsf(((const float *)a->positions.data)[3 * v + c] -
                         ((const float *)b->positions.data)[3 * w + c]);
            for (size_t t = 0; t < a->target_count; t++) {
                gap += fabsf(delta_at(a->targets[t].positions, 3, v)[c] -
                             delta_at(b->targets[t].positions, 3, w)[c]);
            }
        }
        nearest = fmin(nearest, gap);
    }
    return nearest;
}

#define KHRONOS MIEN_SHARED_DIR "/corpus/khronos/"

TEST(the_draco_samples_match_their_plain_twins) {
    static const struct {
        const char *draco, *plain;
        double gap; /* a thousandth of its size */
    } twins[] = {{KHRONOS "MorphPrimitivesTest/glTF-Draco/MorphPrimitivesTest.gltf",
                  KHRONOS "MorphPrimitivesTest/glTF/MorphPrimitivesTest.gltf", 0.0014},
                 {KHRONOS "RiggedSimple/glTF-Draco/RiggedSimple.gltf",
                  KHRONOS "RiggedSimple/glTF-Binary/RiggedSimple.glb", 0.0096}};
    skip_without_draco();
    if (access(KHRONOS, R_OK) != 0) {
        print_message("there is no corpus\n");
        skip();
    }
    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        mien_error error;
        mien_source *draco = mien_source_load(twins[i].draco, NULL, &error);
        mien_source *plain = mien_source_load(twins[i].plain, NULL, &error);
        assert_ok(draco && plain, error);
        assert_int_equal(draco->desc.mesh_count, plain->desc.mesh_count);
        for (size_t m = 0; m < draco->desc.mesh_count; m++) {
            const mien_mesh_desc *pair[] = {&draco->desc.meshes[m], &plain->desc.meshes[m]};
            assert_int_equal(pair[0]->target_count, pair[1]->target_count);
            for (size_t side = 0; side < 2; side++) {
                for (size_t v = 0; v < pair[side]->positions.count; v++) {
                    assert_near(nearest_in(pair[side], v, pair[1 - side]), 0, twins[i].gap);
                }
            }
        }
        mien_source_destroy(draco);
        mien_source_destroy(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshopt_filters_are_undone),
        cmocka_unit_test(an_old_meshopt_library_says_what_it_lacks_or_takes_the_fallback),
        cmocka_unit_test(draco_primitives_are_decoded_and_written_back_plain),
        cmocka_unit_test(a_plain_copy_beside_draco_data_is_used_unless_draco_is_required),
        cmocka_unit_test(bad_draco_data_is_refused),
        cmocka_unit_test(decoding_draco_survives_failed_allocations),
        cmocka_unit_test(the_draco_data_decides_how_many_vertices_there_are),
        cmocka_unit_test(the_draco_samples_match_their_plain_twins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
