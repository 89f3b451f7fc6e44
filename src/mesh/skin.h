/* Turning each vertex's influences into each block's joints and planes of weights. */
#ifndef MIEN_SRC_MESH_SKIN_H
#define MIEN_SRC_MESH_SKIN_H

#include "mesh/format.h"

typedef struct mien_skin_row {
    float weights[MIEN_BLOCK];
    uint16_t joint;
} mien_skin_row;

typedef struct mien_skin_builder {
    uint32_t *starts;
    mien_skin_row *rows;
    size_t row_count, row_capacity;
} mien_skin_builder;

/* Also fills in the header's three counts for the skin. */
bool mien_build_skin(mien_skin_builder *builder, const mien_mesh_desc *desc,
                     mien_mesh_header *header, mien_arena *arena, mien_error *error);

/* Writes the skin's sections into a mesh's bytes, which have their base positions. */
void mien_write_skin(const mien_skin_builder *builder, const mien_mesh_header *header,
                     unsigned char *bytes);

#endif
