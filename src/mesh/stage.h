/* One target's deltas for one attribute, brought from any of the caller's forms into blocks. */
#ifndef MIEN_SRC_MESH_STAGE_H
#define MIEN_SRC_MESH_STAGE_H

#include "mesh/format.h"

/* Only the blocks that a target touches are visited, so a small target on a large mesh is cheap. */
typedef struct mien_stage {
    size_t tile_count;
    float *planes;     /* [block][4][vertex]; meaningful only in touched blocks */
    uint64_t *touched; /* for each tile, a bit for each block */
    uint16_t *listed;  /* for each touched block, a bit for each vertex seen */
    float largest;     /* absolute component */
} mien_stage;

enum { MIEN_STAGED_VALUES = 4 * MIEN_BLOCK };

bool mien_stage_init(mien_stage *stage, size_t vertex_count, mien_arena *arena, mien_error *error);

bool mien_stage_target(mien_stage *stage, const mien_mesh_desc *desc, size_t target,
                       mien_attribute attribute, mien_error *error);

#endif
