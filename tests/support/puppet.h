/* A model small enough to work out by hand, as a description that a test may alter.
 *
 * node       parent  at         draws
 * 0 face     neck    0, 0, 0    a triangle with 5 targets
 * 1 teeth            100, 0, 0  a skinned triangle with 1 target, and a plain one
 * 2 jaw      neck    0, 1, 0
 * 3 neck             0, 0, 2
 *
 * Each triangle is (0,0,0), (1,0,0), (0,1,0). The face's target t moves vertex 0 by t + 1 along x;
 * the teeth's moves vertex 1 by 1 along x. The teeth's vertex 0 follows the neck, vertex 1 the jaw
 * and vertex 2 half of each, and they are bound where they stand.
 *
 * clip     seconds  curves
 * 0 talk   2        the face's smile is the time
 * 1 frown  1        the face's smile is 4 and its brow is 1
 * 2 nod    1        the neck turns 90 degrees about z, and the jaw goes from y = 1 to y = 3 */
#ifndef MIEN_TESTS_SUPPORT_PUPPET_H
#define MIEN_TESTS_SUPPORT_PUPPET_H

#include "support/test.h"

enum { FACE_NODE, TEETH_NODE, JAW_NODE, NECK_NODE, PUPPET_NODES };
enum { TALK_CLIP, FROWN_CLIP, NOD_CLIP, PUPPET_CLIPS };
/* The brow's default is 0.25. */
enum { SMILE, BLINK, BROW, HALF, FIX, TEETH_SMILE, PUPPET_CHANNELS };

typedef struct test_puppet {
    mien_model_desc desc;
    mien_target targets[PUPPET_CHANNELS];
    mien_mesh_desc meshes[3];
    mien_primitive primitives[3];
    mien_group groups[2];
    mien_node nodes[PUPPET_NODES];
    mien_skin skin;
    mien_material material;
    mien_curve curves[4];
    mien_clip_desc clips[PUPPET_CLIPS];
} test_puppet;

void describe_puppet(test_puppet *puppet);

/* "happy" binds the face's smile at 0.5 and blends "blink" away, which binds the face's blink.
 * "half" is the smile's in-between at 0.5, "fix" is smile x brow, and "joy" stands for "happy". */
mien_rig puppet_rig(void);

/* These fail the test on an error. `rig` may be NULL. */
mien_model *make_model(const mien_model_desc *desc);
mien_model *make_puppet(const mien_rig *rig);
mien_instance *make_instance(const mien_model *model);

/* A model and an instance of it, which a file's tests take turns with. */
typedef struct test_stage {
    mien_model *model;
    mien_instance *instance;
} test_stage;

/* Frees what was there, and takes the model over; NULL leaves the stage empty. */
void set_stage(test_stage *stage, mien_model *model);

/* The call fails as misuse, and leaves these words in the variable `error`. */
#define assert_misuse(call, words) assert_refused(call, error, MIEN_ERROR_ARGUMENT, words)

/* One vertex of a job is within 1e-4 of a position. */
#define assert_vertex_at(job, vertex, x, y, z)                                                     \
    assert_floats_near(position_of(job, vertex).position, 3, (const float[]){x, y, z})

/* The values start with these, to 1e-4. */
#define assert_floats(values, ...)                                                                 \
    assert_floats_near(values, COUNT_OF(((const float[]){__VA_ARGS__})),                           \
                       (const float[]){__VA_ARGS__})

#define assert_floats_near(...) compare_floats(__LINE__, __VA_ARGS__)

void compare_floats(int line, const float *values, size_t count, const float *wanted);
mien_vertex position_of(mien_job job, size_t vertex);

#endif
