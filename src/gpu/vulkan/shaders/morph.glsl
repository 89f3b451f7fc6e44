// Summing the deltas is a small matrix product: (instances x rows) by (rows x vertices). The teams
// share the decoding of the rows, then each adds all of them up for its own instances. Rows are
// added in the order of their targets, whatever the shape of the workgroup.

const uint GROUP = TEAMS * BATCH;
const uint ROWS = TEAMS * TEAM_ROWS;
const uint PASS = PASS_WORDS * 32u;
const uint WEIGHT_ROWS = (GROUP + 3u) / 4u;

shared uint row_targets[PASS];
shared uvec4 row_fields[PASS * MOVED_COUNT]; // offset, slab, bits, step
shared vec4 row_weights[ROWS * WEIGHT_ROWS];

float sums[BATCH * MOVED_WIDTH];

void describe_row(uint row, uint target, uint table, float steps[ATTRIBUTES]) {
    uvec2 entry = locate(table + 2u * (block % VULKAN_SEGMENT));
    uvec2 start = locate(POOL(entry.y)[entry.x]);
    uint codes = POOL(entry.y)[entry.x + 1u];
    uint offset = start.x;
    row_targets[row] = target;
    UNROLL(a, ATTRIBUTES) {
        uint code = (codes >> (VULKAN_CODE_BITS * a)) & ((1u << VULKAN_CODE_BITS) - 1u);
        // An absent attribute reads the row's first words and multiplies them by 0.
        uvec4 field = uvec4(start, 1u, 0u);
        if (has(PRESENT, a) && code != 0u) {
            field = uvec4(offset, start.y, 1u << code, floatBitsToUint(steps[a]));
            offset += delta_width(a) << code;
        }
        if (has(MOVED, a)) {
            row_fields[row * MOVED_COUNT + count_before(MOVED, a)] = field;
        }
    }
}

// Lists the rows of the targets that both move this block and are used by one of the instances.
// Each invocation takes a target, and finds its place in the list by counting bits.
uint list_rows(uint first_word) {
    uint target = min(first_word * 32u + gl_LocalInvocationIndex, job.target_count - 1u);
    uint table = frame[job.tables + block / VULKAN_SEGMENT * job.target_count + target];
    float steps[ATTRIBUTES];
    UNROLL(a, ATTRIBUTES) {
        steps[a] = has(MOVED, a) ? uintBitsToFloat(mesh[a * job.target_count + target]) : 0.0;
    }

    uint count = 0u, row = 0u;
    bool listed = false;
    UNROLL(i, PASS_WORDS) {
        uint word = min(first_word + i, job.mask_words - 1u);
        uint mask = mesh[job.masks + block * job.mask_words + word] &
                    frame[job.actives + group * job.mask_words + word];
        mask = word == first_word + i ? mask : 0u;
        if (team == i) {
            listed = has(mask, lane);
            row = count + count_before(mask, lane);
        }
        count += uint(bitCount(mask));
    }
    if (listed) {
        describe_row(row, target, table, steps);
    }
    return count;
}

// Turns `count` listed rows into floats in the tile. All loads are issued before any is used.
void decode_rows(uint first, uint count) {
    uint words[TEAM_ROWS * MOVED_WIDTH];
    UNROLL(i, TEAM_ROWS) {
        uint row = i * TEAMS + team;
        if (row < count) {
            UNROLL(a, ATTRIBUTES) if (has(MOVED, a)) {
                uvec4 field = row_fields[(first + row) * MOVED_COUNT + count_before(MOVED, a)];
                uint at = field.x + lane * field.z / 32u * delta_width(a);
                UNROLL(c, 4u) if (c < delta_width(a)) {
                    words[i * MOVED_WIDTH + deltas_before(MOVED, a) + c] = POOL(field.y)[at + c];
                }
            }
        }
    }
    for (uint i = gl_LocalInvocationIndex; i < count * WEIGHT_ROWS; i += TEAMS * VULKAN_BLOCK) {
        uint target = group * job.target_count + row_targets[first + i / WEIGHT_ROWS];
        row_weights[i] = frame_rows[job.weights / 4u + target * WEIGHT_ROWS + i % WEIGHT_ROWS];
    }
    UNROLL(i, TEAM_ROWS) {
        uint row = i * TEAMS + team;
        if (row < count) {
            UNROLL(a, ATTRIBUTES) if (has(MOVED, a)) {
                uvec4 field = row_fields[(first + row) * MOVED_COUNT + count_before(MOVED, a)];
                UNROLL(c, 4u) if (c < delta_width(a)) {
                    uint column = deltas_before(MOVED, a) + c;
                    uint word = words[i * MOVED_WIDTH + column];
                    int multiple = int(word << (lane * field.z % 32u)) >> (32u - field.z);
                    tile[(row * MOVED_WIDTH + column) * VULKAN_BLOCK + lane] =
                        has(EXACT, a) && field.z == 32u
                            ? uintBitsToFloat(word)
                            : float(multiple) * uintBitsToFloat(field.w);
                }
            }
        }
    }
}

void add_row(uint row) {
    float deltas[MOVED_WIDTH];
    UNROLL(c, MOVED_WIDTH) {
        deltas[c] = tile[(row * MOVED_WIDTH + c) * VULKAN_BLOCK + lane];
    }
    UNROLL(i, BATCH) {
        uint slot = team * BATCH + i;
        float weight = BATCH % 4u == 0u
                           ? row_weights[row * WEIGHT_ROWS + team * (BATCH / 4u) + i / 4u][i % 4u]
                           : row_weights[row * WEIGHT_ROWS + slot / 4u][slot % 4u];
        UNROLL(c, MOVED_WIDTH) {
            sums[i * MOVED_WIDTH + c] = fma(weight, deltas[c], sums[i * MOVED_WIDTH + c]);
        }
    }
}

void morph() {
    UNROLL(i, BATCH * MOVED_WIDTH) {
        sums[i] = 0.0;
    }
    for (uint word = 0u; MOVED != 0u && word < job.mask_words; word += PASS_WORDS) {
        uint count = list_rows(word);
        for (uint first = 0u; first < count; first += ROWS) {
            uint rows = min(count - first, ROWS);
            barrier();
            decode_rows(first, rows);
            barrier();
            for (uint row = 0u; row < (team_is_busy ? rows : 0u); row++) {
                add_row(row);
            }
        }
    }
}
