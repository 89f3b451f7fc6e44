// Vertices pass through the tile, laid out as in the output, so that neighbouring invocations write
// neighbouring words. Words written a vertex apart would each cost a memory transaction.

uint staged_run(uint a) {
    return (team * WRITTEN_WIDTH + run_start(a)) * VULKAN_BLOCK;
}

uint staged_value(uint a, uint vertex) {
    return staged_run(a) + vertex * run_width(a) + run_column(a);
}

void stage_vertex(Vertex vertex) {
    EACH_ATTRIBUTE(a, WRITTEN,
        EACH_OF_4(c, c < width(a), write_tile(staged_value(a, lane) + c, vertex.values[a][c])))
}

uint block_in_output(uint a, uint words, uint slot) {
    return job.offsets[a] + (slot & VULKAN_SLOT_INSTANCE) * job.instance_strides[a] +
           block * VULKAN_BLOCK * words;
}

uint vertices_in_block() {
    return min(job.vertex_count - block * VULKAN_BLOCK, VULKAN_BLOCK);
}

// Where an element of a run that is `count` wide goes, if vertices are `apart`.
uint spread(uint element, uint count, uint apart) {
    return count == apart ? element : element / count * apart + element % count;
}

void save_positions(uint slot) {
    uint from = block_in_output(POSITIONS, STRIDE_0, slot);
    uint to = block_in_output(VULKAN_PREVIOUS, STRIDE_5, slot);
    vec4 values = vec4(0.0);
    EACH_OF_4(i, i < 3u,
        uint word = min(i * VULKAN_BLOCK + lane, 3u * vertices_in_block() - 1u);
        values[i] = (slot & VULKAN_SLOT_STILL) != 0u
                        ? read_tile(staged_value(POSITIONS, word / 3u) + word % 3u)
                        : old_positions[from + spread(word, 3u, STRIDE_0)])
    EACH_OF_4(i, i < 3u && i * VULKAN_BLOCK + lane < 3u * vertices_in_block(),
        previous[to + spread(i * VULKAN_BLOCK + lane, 3u, STRIDE_5)] = values[i])
}

#define STORE_CASE(a) case a: \
    if (VECTOR == 1u) floats_##a[at] = value.x; \
    if (VECTOR == 2u) pairs_##a[at] = value.xy; \
    if (VECTOR == 4u) quads_##a[at] = value; \
    break

void store_vector(uint a, uint start, uint element) {
    vec4 value = vec4(0.0);
    EACH_OF_4(c, c < VECTOR, value[c] = read_tile(staged_run(a) + element * VECTOR + c))
    uint at = start + spread(element, run_width(a) / VECTOR, stride(a) / VECTOR);
    switch (int(a)) {
        STORE_CASE(0);
        STORE_CASE(1);
        STORE_CASE(2);
        STORE_CASE(3);
        STORE_CASE(4);
    }
}

// Writes the run that attribute `a` starts.
void store_run(uint a, uint slot) {
    uint start = block_in_output(a, stride(a), slot) / VECTOR, count = run_width(a) / VECTOR;
    if (vertices_in_block() == VULKAN_BLOCK) {
        [[unroll]] for (uint i = 0u; i < count; i++) {
            store_vector(a, start, i * VULKAN_BLOCK + lane);
        }
    } else {
        [[dont_unroll]] for (uint i = lane; i < vertices_in_block() * count; i += VULKAN_BLOCK) {
            store_vector(a, start, i);
        }
    }
}

void store_vertices(uint slot) {
    EACH_ATTRIBUTE(a, WRITTEN, if (run_column(a) == 0u) store_run(a, slot))
}
