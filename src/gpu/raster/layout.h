/* A mesh in the layout of words.h. */
#ifndef MIEN_SRC_GPU_RASTER_LAYOUT_H
#define MIEN_SRC_GPU_RASTER_LAYOUT_H

#include "base/arena.h"
#include "mien/mesh.h"

typedef struct mien_raster_layout {
    uint32_t *words;
    size_t word_count;
    size_t loop_turns; /* the most that one call of the shader's mien_deform can take */
} mien_raster_layout;

/* `arena` holds the result and what was needed to make it. The device takes `word_limit` words. */
bool mien_raster_lay_out(const mien_mesh *mesh, size_t word_limit, mien_arena *arena,
                         mien_raster_layout *layout, mien_error *error);

#endif
