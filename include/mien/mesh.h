/* A mesh: base vertices, targets and skin influences, packed. It never changes once made, so any
 * number of instances and threads can share it. */
#ifndef MIEN_MESH_H
#define MIEN_MESH_H

#include "mien/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mien_attribute {
    MIEN_POSITIONS, /* 3 floats */
    MIEN_NORMALS,   /* 3 floats */
    MIEN_TANGENTS,  /* 4 floats, of which targets move 3 */
    MIEN_TEXCOORDS, /* 2 floats */
    MIEN_COLORS,    /* 4 floats */
    MIEN_ATTRIBUTE_COUNT
} mien_attribute;

/* "positions", "normals", "tangents", "texcoords" or "colors". */
MIEN_API const char *mien_attribute_name(mien_attribute attribute);

/* Floats in one vertex's value. */
static inline size_t mien_attribute_width(mien_attribute attribute) {
    return attribute == MIEN_TEXCOORDS ? 2 : attribute <= MIEN_NORMALS ? 3 : 4;
}

/* Floats in one vertex's delta. */
static inline size_t mien_delta_width(mien_attribute attribute) {
    return attribute == MIEN_TANGENTS ? 3 : mien_attribute_width(attribute);
}

/* A caller's array, at any alignment. NULL data means that there is none. */
typedef struct mien_stream {
    const void *data;
    size_t count;  /* elements */
    size_t stride; /* bytes from one element to the next; 0 when they are tightly packed */
} mien_stream;

/* What one target does to one attribute: a delta for every vertex, or for the listed ones. */
typedef struct mien_deltas {
    const void *data;
    size_t count;
    size_t stride;
    const void *vertices; /* NULL, or `count` distinct uint32_t vertex numbers in any order */
    size_t vertex_stride;
} mien_deltas;

typedef struct mien_target {
    const char *name;
    float default_weight;
    /* The arrays hold the shape's own values, as wide as the base's, which is subtracted. */
    bool whole_shape;
    mien_deltas positions, normals, tangents, texcoords, colors;
} mien_target;

/* Nothing here is kept after mien_mesh_create returns. Only positions are required, and their
 * count may be 0. */
typedef struct mien_mesh_desc {
    mien_stream positions, normals, tangents, texcoords, colors;

    const mien_target *targets;
    size_t target_count;

    /* For each vertex, `influence_count` uint16_t joints and as many float weights, which are
     * scaled to sum to 1. A vertex whose weights are all 0 follows the first joint that it lists.
     * A weight from -0.02 to 0 is taken for a rounding error, and counts as 0. */
    mien_stream joints, joint_weights;
    size_t influence_count;

    /* The largest error in any component of a position delta; 0 keeps every attribute exact.
     * NULL gives each target the smaller of 1e-5 x the mesh's diagonal and 1e-3 x its own largest
     * component. Normals, tangents and colours are kept to 1e-3, texture coordinates to 1e-5. */
    const float *tolerance;

    const mien_host *host;
} mien_mesh_desc;

/* The fields above by attribute, for code that loops over them. */
MIEN_API mien_stream mien_desc_stream(const mien_mesh_desc *desc, mien_attribute attribute);
MIEN_API void mien_desc_set_stream(mien_mesh_desc *desc, mien_attribute attribute,
                                   mien_stream stream);
MIEN_API mien_deltas mien_target_deltas(const mien_target *target, mien_attribute attribute);
MIEN_API void mien_target_set_deltas(mien_target *target, mien_attribute attribute,
                                     mien_deltas deltas);

typedef struct mien_mesh mien_mesh;

MIEN_API mien_mesh *mien_mesh_create(const mien_mesh_desc *desc, mien_error *error);
MIEN_API void mien_mesh_destroy(mien_mesh *mesh);

/* The packed mesh as one position-independent run of bytes, which the mesh owns. */
MIEN_API const void *mien_mesh_bytes(const mien_mesh *mesh, size_t *size);

/* Validates such bytes and uses them in place: they must outlive the mesh and be aligned to 8
 * bytes. Alignment to 64 is faster. */
MIEN_API mien_mesh *mien_mesh_open(const void *bytes, size_t size, const mien_host *host,
                                   mien_error *error);

typedef struct mien_box {
    float min[3], max[3];
} mien_box;

typedef struct mien_mesh_info {
    size_t vertex_count;
    size_t target_count;
    size_t joint_count;     /* the highest joint that moves a vertex, plus 1; 0 with no skin */
    size_t influence_count; /* the most joints that move one vertex */
    bool has[MIEN_ATTRIBUTE_COUNT];
    const float *default_weights; /* one for each target */
    mien_box bounds;              /* of the base positions */
    size_t bytes;                 /* all of the mesh */
    size_t delta_bytes;           /* all that the targets take, tables and names included */
    size_t position_delta_bytes;  /* the same, less what only other attributes need */
} mien_mesh_info;

MIEN_API mien_mesh_info mien_mesh_describe(const mien_mesh *mesh);

/* How one target's deltas for one attribute are kept. */
typedef struct mien_delta_info {
    size_t moved; /* vertices with a packed delta that is not 0 */
    size_t bytes;
    /* Each delta is a whole multiple of `step`, from -32,767 to 32,767; or, if `exact`, the
     * source's own float, and `step` is 1. */
    bool exact;
    float step;
    float largest; /* the length of the longest packed delta */
    float error;   /* the most that a component differs from its source */
} mien_delta_info;

typedef struct mien_target_info {
    const char *name; /* "" if it has none */
    mien_delta_info deltas[MIEN_ATTRIBUTE_COUNT];
} mien_target_info;

/* All zero past the last target. */
MIEN_API mien_target_info mien_mesh_target(const mien_mesh *mesh, size_t target);

/* The first target with exactly this name, or MIEN_NONE. */
MIEN_API uint32_t mien_mesh_find_target(const mien_mesh *mesh, const char *name);

/* These read a mesh back, for GPU layouts and exporters. Each writes tightly packed values for
 * `count` vertices from `first`, allocates nothing, and returns false for a range, target or
 * attribute that the mesh lacks. */

/* mien_attribute_width floats for each vertex, exactly as they were given. */
MIEN_API bool mien_mesh_read_base(const mien_mesh *mesh, mien_attribute attribute, size_t first,
                                  size_t count, float *values);

/* mien_delta_width floats for each vertex: the stored numbers, before `step` is applied. */
MIEN_API bool mien_mesh_read_deltas(const mien_mesh *mesh, size_t target, mien_attribute attribute,
                                    size_t first, size_t count, float *multiples);

/* Lists, in ascending order, the targets that move a block of 16 vertices that overlaps the range,
 * and returns how many. `targets` has room for all of the mesh's. */
MIEN_API size_t mien_mesh_list_targets(const mien_mesh *mesh, mien_attribute attribute,
                                       size_t first, size_t count, uint32_t *targets);

/* The mesh's `influence_count` joints and weights for each vertex; unused ones come last, as 0. */
MIEN_API bool mien_mesh_read_influences(const mien_mesh *mesh, size_t first, size_t count,
                                        uint16_t *joints, float *weights);

#ifdef __cplusplus
}
#endif
#endif
