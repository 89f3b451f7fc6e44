// Vertices pass through the tile on their way out, so that neighbouring invocations write
// neighbouring words. Words written a vertex apart would each cost a whole memory transaction.

uint staged_run(uint turn, uint a) {
    uint words = values_before(WRITTEN, ATTRIBUTES);
    return ((team * ROUND + turn) * words + run_start(a)) * VULKAN_BLOCK;
}

void stage_vertex(uint turn, Vertex vertex) {
    UNROLL(a, ATTRIBUTES) UNROLL(c, 4u) if (has(WRITTEN, a) && c < width(a)) {
        tile[staged_run(turn, a) + lane * run_width(a) + run_column(a) + c] = vertex.values[a][c];
    }
}

float read_output(uint a, uint at) {
    return a == 0u ? output_0[at] : a == 1u ? output_1[at] : a == 2u ? output_2[at]
                                  : a == 3u ? output_3[at] : output_4[at];
}

void write_output(uint a, uint at, float value) {
    switch (a) {
    case 0u: output_0[at] = value; break;
    case 1u: output_1[at] = value; break;
    case 2u: output_2[at] = value; break;
    case 3u: output_3[at] = value; break;
    default: output_4[at] = value; break;
    }
}

uint block_in_output(uint a, uint words, uint slot) {
    return job.offsets[a] + (slot & VULKAN_SLOT_INSTANCE) * job.instance_strides[a] +
           block * VULKAN_BLOCK * words;
}

// Writes the run that attribute `a` starts. The invocation that overwrites a position is the one
// that saves it, so the two need no barrier between them.
void store_run(uint turn, uint a, uint slot, uint vertices) {
    uint start = block_in_output(a, stride(a), slot);
    bool saves = STRIDE_5 != 0u && run_start(a) == run_start(POSITIONS);
    UNROLL(i, 16u) if (i < run_width(a)) {
        uint word = i * VULKAN_BLOCK + lane;
        uint vertex = word / run_width(a), column = word % run_width(a);
        uint at = start + (stride(a) == run_width(a) ? word : vertex * stride(a) + column);
        float value = tile[staged_run(turn, a) + word];
        if (word < vertices * run_width(a)) {
            uint axis = column - run_column(POSITIONS);
            if (saves && axis < 3u) {
                uint to = block_in_output(VULKAN_PREVIOUS, STRIDE_5, slot) + vertex * STRIDE_5;
                previous[to + axis] = (slot & VULKAN_SLOT_STILL) != 0u ? value : read_output(a, at);
            }
            write_output(a, at, value);
        }
    }
}

void store_vertices(uint turn, uint slot) {
    uint vertices = min(job.vertex_count - block * VULKAN_BLOCK, VULKAN_BLOCK);
    UNROLL(a, ATTRIBUTES) if (has(WRITTEN, a) && run_column(a) == 0u) {
        store_run(turn, a, slot, vertices);
    }
}
