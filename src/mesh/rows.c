#include "mesh/rows.h"

#include "base/bits.h"
#include "base/host.h"

#include <string.h>

/* These two return the row's form, or MIEN_ROW_FORM_COUNT if it moves nothing. */

static size_t write_exact_row(const float *values, unsigned char *row) {
    bool moves = false;
    for (size_t i = 0; i < MIEN_ROW_VALUES; i++) {
        moves |= values[i] != 0;
    }
    memcpy(row, values, mien_row_size(MIEN_ROW_FLOATS));
    return moves ? MIEN_ROW_FLOATS : MIEN_ROW_FORM_COUNT;
}

static size_t write_quantised_row(const float *values, unsigned char *row) {
    int32_t multiples[MIEN_ROW_VALUES];
    uint32_t any = 0;
    uint32_t used_bits[3] = {0}; /* on each axis, below the sign */
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t i = axis * MIEN_BLOCK; i < (axis + 1) * MIEN_BLOCK; i++) {
            multiples[i] = (int32_t)values[i];
            any |= (uint32_t)multiples[i];
            used_bits[axis] |= (uint32_t)(multiples[i] < 0 ? ~multiples[i] : multiples[i]);
        }
    }
    if (!any) {
        return MIEN_ROW_FORM_COUNT;
    }
    if ((used_bits[0] | used_bits[1] | used_bits[2]) < 1U << 7) {
        for (size_t i = 0; i < MIEN_ROW_VALUES; i++) {
            row[i] = (unsigned char)multiples[i];
        }
        return MIEN_ROW_BYTES;
    }
    if (used_bits[0] < 1U << 9 && (used_bits[1] | used_bits[2]) < 1U << 10) {
        uint32_t words[MIEN_BLOCK];
        for (size_t i = 0; i < MIEN_BLOCK; i++) {
            words[i] = ((uint32_t)multiples[i] & 0x3FF) |
                       ((uint32_t)multiples[MIEN_BLOCK + i] & 0x7FF) << 10 |
                       (uint32_t)multiples[2 * MIEN_BLOCK + i] << 21;
        }
        memcpy(row, words, sizeof words);
        return MIEN_ROW_WORDS;
    }
    int16_t shorts[MIEN_ROW_VALUES];
    for (size_t i = 0; i < MIEN_ROW_VALUES; i++) {
        shorts[i] = (int16_t)multiples[i];
    }
    memcpy(row, shorts, sizeof shorts);
    return MIEN_ROW_SHORTS;
}

/* Room for one more run, whatever its rows turn out to be. */
static bool reserve_field_run(mien_field_builder *builder, mien_arena *arena, mien_error *error) {
    size_t units = builder->row_units + MIEN_TILE * mien_row_size(MIEN_ROW_FLOATS) / MIEN_ROW_UNIT;
    if (!mien_check_limit(units, UINT32_MAX, "16-byte units of deltas", error)) {
        return false;
    }
    void *rows =
        mien_arena_grow(arena, builder->rows, &builder->row_capacity, units, MIEN_ROW_UNIT, error);
    if (!rows) {
        return false;
    }
    builder->rows = rows;
    builder->runs = mien_arena_grow(arena, builder->runs, &builder->run_capacity,
                                    builder->run_count + 1, sizeof *builder->runs, error);
    return builder->runs != NULL;
}

static mien_run write_run_rows(mien_field_builder *builder, size_t field, size_t tile,
                               const mien_stage *stage, const mien_summary *summary) {
    mien_run run = {.first_unit = (uint32_t)builder->row_units, .step = summary->step};
    float alpha[MIEN_ROW_VALUES] = {0};
    for (uint64_t left = stage->touched[tile]; left; left &= left - 1) {
        size_t block = mien_lowest_bit(left);
        const float *values = stage->planes + (tile * MIEN_TILE + block) * MIEN_STAGED_VALUES;
        if (field == MIEN_ALPHA_FIELD) {
            values = memcpy(alpha, values + MIEN_ROW_VALUES, MIEN_BLOCK * sizeof(float));
        }
        unsigned char *row = builder->rows + builder->row_units * MIEN_ROW_UNIT;
        size_t form =
            summary->exact ? write_exact_row(values, row) : write_quantised_row(values, row);
        if (form < MIEN_ROW_FORM_COUNT) {
            run.blocks[form] |= (uint64_t)1 << block;
            builder->row_units += mien_row_size(form) / MIEN_ROW_UNIT;
        }
    }
    return run;
}

bool mien_add_field_target(mien_field_builder *builder, size_t field, size_t target,
                           const mien_stage *stage, mien_summary *summary, mien_arena *arena,
                           mien_error *error) {
    for (size_t tile = 0; tile < stage->tile_count; tile++) {
        if (!stage->touched[tile]) {
            continue;
        }
        if (!reserve_field_run(builder, arena, error)) {
            return false;
        }
        mien_run run = write_run_rows(builder, field, tile, stage, summary);
        if (builder->row_units > run.first_unit) {
            builder->runs[builder->run_count++] =
                (mien_placed_run){run, (uint32_t)tile, (uint32_t)target};
            summary->run_count++;
            summary->row_units += (uint32_t)builder->row_units - run.first_unit;
        }
    }
    return true;
}

void mien_write_field(const mien_field_builder *builder, size_t field,
                      const mien_mesh_header *header, unsigned char *bytes) {
    if (builder->run_count == 0) {
        return;
    }
    mien_mesh_layout layout = mien_lay_out_mesh(header);
    mien_run_index *index = (void *)(bytes + layout.index[field]);
    mien_run *runs = (void *)(bytes + layout.runs[field]);
    size_t words = mien_count_groups(header->target_count, 64);
    size_t entries = words * mien_count_groups(header->vertex_count, MIEN_TILE * MIEN_BLOCK);

    for (size_t i = 0; i < builder->run_count; i++) {
        const mien_placed_run *placed = &builder->runs[i];
        index[placed->tile * words + placed->target / 64].targets |= (uint64_t)1
                                                                     << placed->target % 64;
    }
    for (size_t i = 1; i < entries; i++) {
        index[i].first_run = index[i - 1].first_run + mien_count_bits(index[i - 1].targets);
    }
    for (size_t i = 0; i < builder->run_count; i++) {
        const mien_placed_run *placed = &builder->runs[i];
        runs[mien_run_number(&index[placed->tile * words + placed->target / 64],
                             placed->target % 64)] = placed->run;
    }
    memcpy(bytes + layout.rows[field], builder->rows, builder->row_units * MIEN_ROW_UNIT);
}
