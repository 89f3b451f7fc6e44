// Finding and decoding the rows that a workgroup needs, a pass of up to 128 targets at a time.

// A listed row has a word, which is a lone instance's weight or says where a group's are, and a
// field for each attribute: offset, slab, bits and step.
uint listed_field(uint row, uint moved) {
    return LISTED_FIELDS + 4u * (row * MOVED_COUNT + moved);
}

// Returns the field's size in words.
uint describe_field(uint row, uint a, uvec2 row_start, uint skipped, uint codes, uint step) {
    uint code = (codes >> (VULKAN_CODE_BITS * a)) & ((1u << VULKAN_CODE_BITS) - 1u);
    if (has(MOVED, a)) {
        // An absent attribute reads the row's first words and multiplies them by 0.
        write_tile_quad(listed_field(row, count_before(MOVED, a)),
                        uvec4(row_start.x + (code != 0u ? skipped : 0u), row_start.y, 1u << code,
                              code != 0u ? step : 0u));
    }
    return code != 0u ? delta_width(a) << code : 0u;
}

void describe_row(uint row, uint table, uint steps[ATTRIBUTES]) {
    uvec2 entry = locate(table + 2u * (block % VULKAN_SEGMENT));
    uvec2 start = locate(POOL(entry.y)[entry.x]);
    uint codes = POOL(entry.y)[entry.x + 1u], skipped = 0u;
    EACH_ATTRIBUTE(a, PRESENT, skipped += describe_field(row, a, start, skipped, codes, steps[a]))
}

// The targets that both move this block and are used by one of the instances.
uint read_mask(uint word) {
    uint within = min(word, job.mask_words - 1u);
    uint mask = mesh[job.masks + block * job.mask_words + within] &
                frame[job.actives + group * job.mask_words + within];
    return word == within ? mask : 0u;
}

// Lists those targets' rows. Each invocation takes a target, and finds its place by counting bits.
uint list_rows(uint first_word) {
    uint target = min(first_word * 32u + gl_LocalInvocationIndex, job.target_count - 1u);
    uint table = frame[job.tables + block / VULKAN_SEGMENT * job.target_count + target];
    uint weights = job.weights + (group * job.target_count + target) * GROUP;
    weights = GROUP == 1u ? frame[weights] : weights;
    uint steps[ATTRIBUTES] = uint[](0u, 0u, 0u, 0u, 0u);
    EACH_ATTRIBUTE(a, MOVED, steps[a] = mesh[a * job.target_count + target])

    uint count = 0u, before = 0u, own = 0u;
    EACH_OF_4(i, i < PASS_WORDS,
        uint mask = read_mask(first_word + i);
        before = team == i ? count : before;
        own = team == i ? mask : own;
        count += uint(bitCount(mask)))
    // Testing the table here keeps its load beside those of the masks, not after them.
    if ((own >> lane & ~table & VULKAN_NO_TABLE) != 0u) {
        uint row = before + count_before(own, lane);
        tile[LISTED_WEIGHTS + row] = weights;
        describe_row(row, table, steps);
    }
    return count;
}

// Where the lane's first component is; the others follow it.
uint locate_lane(uvec4 field, uint components) {
    return field.x + lane * field.z / 32u * components;
}

float decode(uvec4 field, uint word, bool may_be_exact) {
    int multiple = int(word << (lane * field.z % 32u)) >> (32u - field.z);
    return may_be_exact && field.z == 32u ? uintBitsToFloat(word)
                                          : float(multiple) * uintBitsToFloat(field.w);
}

uint tiled_delta(uint row, uint column) {
    return (row * MOVED_WIDTH + column) * VULKAN_BLOCK + lane;
}
