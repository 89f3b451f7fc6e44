/* A model in every form that a method reads. The baselines get the source's floats, less the
 * vertices that mien's tolerance prunes. */
#ifndef MIEN_BENCH_SUBJECT_H
#define MIEN_BENCH_SUBJECT_H

#include "util.h"

/* Vertices whose padded output stays in the first-level cache while every list is added to it. */
enum { LIST_CHUNK = 512 };

/* Makes an entry's offset a normal float, as it is multiplied by 0 with the rest. */
#define OFFSET_BIAS 0x3F000000U

/* Padded vertices: x y z 0, or, with normals, x y z 0 nx ny nz 0. An entry has the same shape, with
 * the vertex's byte offset plus OFFSET_BIAS in its fourth lane. */
typedef struct padded_lists {
    size_t lanes;
    float *base, *entries;
    size_t *starts; /* [target][chunk], and the end */
} padded_lists;

/* Vertices are sorted by their number of influences within each chunk, so the loops are regular. */
typedef struct sorted_skin {
    size_t influences;
    uint16_t *joints;
    float *weights;
    uint32_t *order;
    size_t *starts; /* [chunk][influences - 1], and the end */
} sorted_skin;

/* One mesh of one node. */
typedef struct subject_part {
    size_t part;
    uint32_t node;
    const mien_mesh *mesh;
    const mien_mesh_desc *source;
    mien_mesh_info info;
    size_t chunks;
    bool morphs;

    float *dense[2]; /* positions and normals: a row for each target, then the base */
    padded_lists lists[2];
    sorted_skin skin;
    size_t (*target_bytes)[2]; /* in the packed mesh */
} subject_part;

typedef struct subject {
    const mien_model *model;
    subject_part *parts;
    size_t part_count;
    pool memory;
} subject;

/* `desc` is what the model was made from, tightly packed. Free the result's pool. */
subject prepare_subject(const mien_model *model, const mien_model_desc *desc);

#endif
