/* What the drivers ask of an instruction set. Each kernel defines the vector operations that
 * kernels/body.h lists and includes it, so the arithmetic is written once. */
#ifndef MIEN_SRC_DEFORM_KERNEL_H
#define MIEN_SRC_DEFORM_KERNEL_H

#include "mesh/format.h"
#include "mien/deform.h"

#include <math.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define MIEN_X86_64 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define MIEN_AARCH64 1
#elif defined(__wasm_simd128__)
#define MIEN_WASM_SIMD 1
#endif

#ifdef _MSC_VER
#define MIEN_CACHE_ALIGNED __declspec(align(64))
#define MIEN_NEVER_INLINE __declspec(noinline)
#else
#define MIEN_CACHE_ALIGNED _Alignas(64)
#define MIEN_NEVER_INLINE __attribute__((noinline))
#endif

enum {
    MIEN_SLOT_COUNT = 64,   /* targets that one pass over a tile adds up */
    MIEN_CACHED_WORDS = 64, /* of the mask of active targets; past them it is worked out anew */
    MIEN_CROWD = 16         /* instances that share one decoding of a block */
};

/* The targets with a weight that is not 0. */
typedef struct mien_active {
    const float
        *weights; /* NULL for a crowd's union, whose slots are scaled by their steps alone */
    size_t count;
    uint64_t words[MIEN_CACHED_WORDS];
} mien_active;

static inline uint64_t mien_nonzero_weights(const float *weights, size_t count, size_t word) {
    uint64_t bits = 0;
    for (size_t i = word * 64; i < count && i < word * 64 + 64; i++) {
        bits |= (uint64_t)(weights[i] != 0) << i % 64;
    }
    return bits;
}

/* What a row's numbers are multiplied by. Denormals would take some processors a hundred times as
 * long, and a weight that decays towards 0 passes through them. */
#define MIEN_SMALLEST_SCALE 0x1p-100F
static inline float mien_row_scale(float weight, float step) {
    float scale = weight * step;
    return fabsf(scale) < MIEN_SMALLEST_SCALE ? 0 : scale;
}

/* Active targets that have a run in one tile of one field. */
typedef struct mien_slots {
    const unsigned char *rows[MIEN_SLOT_COUNT]; /* each one's next */
    /* The runs' masks, transposed: for each block and form, a bit for each slot with such a row.
     * Only `width` bits are needed, so blocks `width` apart share a word. */
    MIEN_CACHE_ALIGNED uint64_t masks[MIEN_TILE][MIEN_ROW_FORM_COUNT];
    float scales[MIEN_SLOT_COUNT];
    float word_scales[2][MIEN_SLOT_COUNT]; /* for fields of 10 and 11 bits at the top of a word */
    uint32_t targets[MIEN_SLOT_COUNT];
    uint64_t blocks; /* a bit for each block in which any slot has a row */
    size_t count, width;
    size_t next_target; /* where another pass starts, or 0 if none is needed */
} mien_slots;

/* Where one attribute goes. */
typedef struct mien_sink {
    unsigned char *data; /* NULL if it is not wanted */
    size_t stride;
} mien_sink;

typedef struct mien_planes {
    float x[MIEN_BLOCK], y[MIEN_BLOCK], z[MIEN_BLOCK];
} mien_planes;

/* Directions that take the place of a block's morphed ones. */
typedef struct mien_turned_block {
    int32_t lanes[MIEN_BLOCK]; /* all bits are set for each vertex that has them */
    mien_planes normals, tangents;
} mien_turned_block;

/* A checked job, with its defaults filled in. */
typedef struct mien_plan {
    const mien_mesh *mesh;
    const float *joints, *transform; /* at most one is not NULL */
    mien_sink sinks[MIEN_ATTRIBUTE_COUNT];
    const mien_turned_block *turned; /* NULL, or one for each block */
    size_t first, end;               /* the vertices to write */
    size_t origin;                   /* the vertex that goes to the sinks' first element */
} mien_plan;

static inline unsigned char *mien_sink_at(const mien_plan *plan, size_t attribute, size_t vertex) {
    return plan->sinks[attribute].data + (vertex - plan->origin) * plan->sinks[attribute].stride;
}

/* For each field, MIEN_ROW_VALUES floats a block: the weighted sum of its rows. NULL is zeros. */
typedef struct mien_sums {
    const float *fields[MIEN_FIELD_COUNT];
} mien_sums;

/* One field of one tile, for several instances. The slots are those that any of them needs. */
typedef struct mien_crowd_field {
    mien_slots slots;
    float scales[MIEN_SLOT_COUNT][MIEN_CROWD]; /* 0 past the last instance */
    mien_attribute attribute;
} mien_crowd_field;

typedef struct mien_crowd_positions {
    unsigned char *positions[MIEN_CROWD]; /* tightly packed, at the first block */
    bool streaming;                       /* write past the cache */
} mien_crowd_positions;

/* Blocks are numbered through the whole mesh, and one call stays within one tile. */
typedef struct mien_kernel_calls {
    /* Fills the slots from `first_target` on, with their rows at `block`. */
    void (*gather)(mien_slots *slots, const mien_mesh *mesh, size_t field,
                   const mien_active *active, size_t first_target, size_t block);
    /* Sums the rows of the next `count` blocks, onto what `sums` holds if `add`. */
    void (*morph)(mien_slots *slots, size_t block, size_t count, float *sums, bool add);
    /* Morphs whole blocks straight to tightly packed positions, for the commonest job. */
    void (*morph_positions)(mien_slots *slots, size_t block, size_t count, const float *base,
                            unsigned char *positions);
    /* The same for normals that no matrix turns. */
    void (*morph_normals)(mien_slots *slots, const mien_plan *plan, size_t block, size_t count);
    /* Adds the base, skins, normalises and writes. */
    void (*finish)(const mien_plan *plan, size_t block, size_t count, const mien_sums *sums);

    /* Sums the next `count` blocks for each of the plans, into [MIEN_CROWD][count] blocks of sums.
     */
    void (*morph_crowd)(mien_crowd_field *field, const mien_plan *plans, size_t instances,
                        size_t block, size_t count, float *sums);
    void (*morph_crowd_positions)(mien_crowd_field *field, size_t instances, size_t block,
                                  size_t count, const float *base,
                                  const mien_crowd_positions *outputs);
} mien_kernel_calls;

/* `kernel` is available. */
const mien_kernel_calls *mien_kernel_calls_for(mien_kernel kernel);

const mien_kernel_calls *mien_portable_kernel(void);
const mien_kernel_calls *mien_sse2_kernel(void);
const mien_kernel_calls *mien_avx2_kernel(void);
const mien_kernel_calls *mien_avx512_kernel(void);
const mien_kernel_calls *mien_neon_kernel(void);
const mien_kernel_calls *mien_wasm_kernel(void);

#endif
