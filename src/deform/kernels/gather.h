/* Part of body.h: finding a tile's active runs. */

SIMD_INLINE void simd_swap_bits(uint64_t *restrict upper, uint64_t *restrict lower, size_t side,
                                uint64_t low_columns) {
    for (size_t form = 0; form < MIEN_ROW_FORM_COUNT; form++) {
        uint64_t differing = (upper[form] >> side ^ lower[form]) & low_columns;
        upper[form] ^= differing << side;
        lower[form] ^= differing;
    }
}

/* One step of transposing a bit matrix: swaps the off-diagonal squares of side `side`. */
SIMD_INLINE void simd_swap_squares(mien_slots *slots, size_t side, uint64_t low_columns) {
    const size_t width = slots->width;
    for (size_t i = 0; side < width && i < width; i = (i + side + 1) & ~side) {
        simd_swap_bits(slots->masks[i], slots->masks[i + side], side, low_columns);
    }
}

SIMD_INLINE void simd_transpose_masks(mien_slots *slots) {
    slots->width = 1;
    while (slots->width < slots->count) {
        slots->width *= 2;
    }
    memset(slots->masks + slots->count, 0, (slots->width - slots->count) * sizeof slots->masks[0]);
    simd_swap_squares(slots, 1, 0x5555555555555555U);
    simd_swap_squares(slots, 2, 0x3333333333333333U);
    simd_swap_squares(slots, 4, 0x0F0F0F0F0F0F0F0FU);
    simd_swap_squares(slots, 8, 0x00FF00FF00FF00FFU);
    simd_swap_squares(slots, 16, 0x0000FFFF0000FFFFU);
    simd_swap_squares(slots, 32, 0x00000000FFFFFFFFU);
}

static SIMD_TARGET void simd_gather(mien_slots *slots, const mien_mesh *mesh, size_t field,
                                    const mien_active *active, size_t first_target, size_t block) {
    const mien_field deltas = mesh->fields[field];
    const mien_run_index *index = deltas.index + block / MIEN_TILE * mesh->index_words;
    const float *weights = active->weights;
    size_t count = 0;
    size_t next_target = 0;
    uint64_t blocks = 0;
    uint64_t skipped = mien_low_bits(first_target % 64);
    for (size_t word = first_target / 64; word * 64 < active->count && !next_target;
         word++, skipped = 0) {
        uint64_t left = index[word].targets & ~skipped;
        if (left) {
            left &= word < MIEN_CACHED_WORDS ? active->words[word]
                                             : mien_nonzero_weights(weights, active->count, word);
        }
        for (; left; left &= left - 1) {
            size_t bit = mien_lowest_bit(left);
            if (count == MIEN_SLOT_COUNT) {
                next_target = word * 64 + bit;
                break;
            }
            const mien_run *run = &deltas.runs[mien_run_number(&index[word], bit)];
            const unsigned char *row = deltas.rows + (size_t)run->first_unit * MIEN_ROW_UNIT;
            float scale = weights ? mien_row_scale(weights[word * 64 + bit], run->step) : run->step;
            if (block % MIEN_TILE) {
                row += mien_run_bytes(run, block % MIEN_TILE);
            }
            MIEN_PREFETCH(row);
            memcpy(slots->masks[count], run->blocks, sizeof run->blocks);
            blocks |= mien_run_blocks(run);
            slots->rows[count] = row;
            slots->scales[count] = scale;
            slots->word_scales[0][count] = scale * 0x1p-22F;
            slots->word_scales[1][count] = scale * 0x1p-21F;
            slots->targets[count++] = (uint32_t)(word * 64 + bit);
        }
    }
    slots->blocks = blocks;
    slots->count = count;
    slots->next_target = next_target;
    simd_transpose_masks(slots);
}

/* Reads the transposed masks. */
typedef struct simd_mask_reader {
    size_t word_bits, shift_bits; /* of a block's number */
    uint64_t slot_bits;
} simd_mask_reader;

SIMD_INLINE simd_mask_reader simd_read_masks(const mien_slots *slots) {
    return (simd_mask_reader){slots->width - 1, MIEN_TILE - slots->width,
                              mien_low_bits(slots->width)};
}

SIMD_INLINE uint64_t simd_slots_with_row(const mien_slots *slots, simd_mask_reader reader,
                                         size_t block, size_t form) {
    return slots->masks[block & reader.word_bits][form] >> (block & reader.shift_bits) &
           reader.slot_bits;
}
