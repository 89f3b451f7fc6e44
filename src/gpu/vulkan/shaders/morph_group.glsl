// For a group, summing the deltas is a small matrix product: (instances x rows) by (rows x
// vertices). Each team decodes one row into the tile, then adds all of them up for its instances.

const uint WEIGHT_QUADS = (GROUP + 3u) / 4u;

Vertex sums[8];

// A row on its way from memory.
struct Fetch {
    uvec4 words[ATTRIBUTES];
    vec4 weights;
};

uvec4 find_field(uint row, uint a) {
    return read_tile_quad(listed_field(row, count_before(MOVED, a)));
}

void fetch_row(inout Fetch fetch, uint row) {
    EACH_ATTRIBUTE(a, MOVED,
        uvec4 field = find_field(row, a);
        uint at = locate_lane(field, delta_width(a));
        EACH_OF_4(c, c < delta_width(a), fetch.words[a][c] = POOL(field.y)[at + c]))
    fetch.weights = frame_quads[tile[LISTED_WEIGHTS + row] / 4u + lane % WEIGHT_QUADS];
}

void put_row(Fetch fetch, uint row) {
    EACH_ATTRIBUTE(a, MOVED,
        uvec4 field = find_field(row, a);
        EACH_OF_4(c, c < delta_width(a),
            write_tile(tiled_delta(team, deltas_before(MOVED, a) + c),
                       decode(field, fetch.words[a][c], has(EXACT, a)))))
    if (lane < WEIGHT_QUADS) {
        write_tile_quad(TILED_WEIGHTS + team * GROUP + 4u * lane, floatBitsToUint(fetch.weights));
    }
}

Vertex read_tiled(uint row) {
    Vertex deltas = ZERO;
    EACH_ATTRIBUTE(a, MOVED, EACH_OF_4(c, c < delta_width(a),
        deltas.values[a][c] = read_tile(tiled_delta(row, deltas_before(MOVED, a) + c))))
    return deltas;
}

void add_weighted(inout Vertex sum, float weight, Vertex deltas) {
    EACH_ATTRIBUTE(a, MOVED, sum.values[a] = fma(vec4(weight), deltas.values[a], sum.values[a]))
}

void add_row(uint row) {
    Vertex deltas = read_tiled(row);
    uint weights = TILED_WEIGHTS + row * GROUP + team * BATCH;
    EACH_OF_8(i, i < BATCH, add_weighted(sums[i], read_tile(weights + i), deltas))
}

// The next rows are fetched while these are added.
void add_rows(uint count, bool team_is_busy) {
    Fetch fetch = Fetch(uvec4[](uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u)), vec4(0.0));
    if (team < count) {
        fetch_row(fetch, team);
    }
    for (uint first = 0u; first < count; first += TEAMS) {
        if (first + team < count) {
            put_row(fetch, first + team);
        }
        if (first + team + TEAMS < count) {
            fetch_row(fetch, first + team + TEAMS);
        }
        barrier();
        uint rows = team_is_busy ? min(count - first, TEAMS) : 0u;
        for (uint row = 0u; row < rows; row++) {
            add_row(row);
        }
        barrier();
    }
}

void morph_group(bool team_is_busy) {
    EACH_OF_8(i, i < BATCH, sums[i] = ZERO)
    for (uint word = 0u; MOVED != 0u && word < job.mask_words; word += PASS_WORDS) {
        uint count = list_rows(word);
        if (count != 0u) {
            barrier();
            add_rows(count, team_is_busy);
        }
    }
}

Vertex add_base(Vertex base, Vertex sum) {
    EACH_ATTRIBUTE(a, MOVED, EACH_OF_4(c, c < delta_width(a), base.values[a][c] += sum.values[a][c]))
    return base;
}

// Registers cannot be indexed, only chosen between.
Vertex take_sum(uint turn, Vertex base) {
    switch (turn % BATCH) {
    case 0u: return add_base(base, sums[0]);
    case 1u: return add_base(base, sums[1]);
    case 2u: return add_base(base, sums[2]);
    case 3u: return add_base(base, sums[3]);
    case 4u: return add_base(base, sums[4]);
    case 5u: return add_base(base, sums[5]);
    case 6u: return add_base(base, sums[6]);
    default: return add_base(base, sums[7]);
    }
}
