// A lone instance has nothing to share, and its time is that of its chain of loads. So each team
// takes one component, and loads eight rows at once. Rows are added in the same order as for a
// group, which gives the same bits.

void add_column(uint column, uint count) {
    uint moved = 0u, components = 0u, component = 0u;
    EACH_ATTRIBUTE(a, MOVED, if (column >= deltas_before(MOVED, a)) {
        moved = count_before(MOVED, a);
        components = delta_width(a);
        component = column - deltas_before(MOVED, a);
    })
    float sum = read_tile(tiled_delta(0u, column));
    for (uint first = 0u; first < count; first += 8u) {
        uvec4 fields[8];
        uint words[8];
        EACH_OF_8(i, true,
            fields[i] = read_tile_quad(listed_field(first + i, moved));
            words[i] = POOL(fields[i].y)[locate_lane(fields[i], components) + component])
        EACH_OF_8(i, true,
            float delta = decode(fields[i], words[i], EXACT != 0u);
            sum = fma(read_tile(LISTED_WEIGHTS + first + i), delta, sum))
    }
    write_tile(tiled_delta(0u, column), sum);
}

// Fills the list up to a multiple of eight with rows that add nothing.
void pad_rows(uint count) {
    uint row = count + gl_LocalInvocationIndex;
    if (row < (count + 7u) / 8u * 8u) {
        tile[LISTED_WEIGHTS + row] = 0u;
        EACH_ATTRIBUTE(a, MOVED,
            write_tile_quad(listed_field(row, count_before(MOVED, a)), uvec4(0u, 0u, 1u, 0u)))
    }
}

void morph_one() {
    for (uint column = team; column < MOVED_WIDTH; column += TEAMS) {
        write_tile(tiled_delta(0u, column), 0.0);
    }
    for (uint word = 0u; MOVED != 0u && word < job.mask_words; word += PASS_WORDS) {
        uint count = list_rows(word);
        if (count != 0u) {
            pad_rows(count);
            barrier();
            for (uint column = team; column < MOVED_WIDTH; column += TEAMS) {
                add_column(column, count);
            }
            barrier();
        }
    }
    barrier();
    sums[0] = read_tiled(0u); // the base and the rest go after these in the tile
}
