/* Building one field's rows, runs and index, a target at a time. */
#ifndef MIEN_SRC_MESH_ROWS_H
#define MIEN_SRC_MESH_ROWS_H

#include "mesh/stage.h"

typedef struct mien_placed_run {
    mien_run run;
    uint32_t tile, target;
} mien_placed_run;

typedef struct mien_field_builder {
    unsigned char *rows;
    size_t row_units, row_capacity;
    mien_placed_run *runs;
    size_t run_count, run_capacity;
} mien_field_builder;

/* Adds the quantised stage as the next target, and counts its runs and rows into the summary. */
bool mien_add_field_target(mien_field_builder *builder, size_t field, size_t target,
                           const mien_stage *stage, mien_summary *summary, mien_arena *arena,
                           mien_error *error);

/* Writes the field's three sections into a mesh's zeroed bytes. */
void mien_write_field(const mien_field_builder *builder, size_t field,
                      const mien_mesh_header *header, unsigned char *bytes);

#endif
