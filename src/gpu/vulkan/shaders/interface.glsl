// Everything that the library hands the shader: vulkan_variant, vulkan_constants and the buffers.

#include "format.h"

// A workgroup deforms one block for TEAMS x BATCH instances. A team is 32 invocations, one for each
// vertex; teams only ever meet at workgroup barriers, so the subgroup size does not matter.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint TEAMS = 4u;
layout(constant_id = 2) const uint BATCH = 1u;      // instances that a team keeps in registers
layout(constant_id = 3) const uint ROUND = 1u;      // of those, how many it writes at a time
layout(constant_id = 4) const uint TEAM_ROWS = 1u;  // rows that a team decodes at a time
layout(constant_id = 5) const uint PASS_WORDS = 1u; // mask words whose rows are listed at a time
layout(constant_id = 6) const uint TILE_WORDS = 1u;
layout(constant_id = 7) const uint SLABS = 1u;
layout(constant_id = 8) const uint SLAB_SHIFT = 0u;

// A bit for each attribute.
layout(constant_id = 9) const uint PRESENT = 1u;
layout(constant_id = 10) const uint WRITTEN = 1u;
layout(constant_id = 11) const uint MOVED = 1u; // written, and moved by some target
layout(constant_id = 12) const uint EXACT = 0u; // kept as floats by some target

layout(constant_id = 13) const uint MOVED_COUNT = 1u; // attributes in MOVED, or 1
layout(constant_id = 14) const uint MOVED_WIDTH = 3u; // floats in their deltas, or 1
layout(constant_id = 15) const bool SKINNED = false;

// For each output, the words from one vertex to the next.
layout(constant_id = 16) const uint STRIDE_0 = 0u;
layout(constant_id = 17) const uint STRIDE_1 = 0u;
layout(constant_id = 18) const uint STRIDE_2 = 0u;
layout(constant_id = 19) const uint STRIDE_3 = 0u;
layout(constant_id = 20) const uint STRIDE_4 = 0u;
layout(constant_id = 21) const uint STRIDE_5 = 0u;

// Attributes that touch in the output are written as one run. For each attribute: the width of the
// runs before its own, its run's width, and its column in that run, a byte each.
layout(constant_id = 22) const uint RUN_0 = 0u;
layout(constant_id = 23) const uint RUN_1 = 0u;
layout(constant_id = 24) const uint RUN_2 = 0u;
layout(constant_id = 25) const uint RUN_3 = 0u;
layout(constant_id = 26) const uint RUN_4 = 0u;

layout(push_constant) uniform Constants {
    uint vertex_count, target_count, mask_words, joint_count;
    uint masks, base, skin;                         // in the mesh, which starts with the steps
    uint actives, weights, tables, slots, matrices; // in the frame
    uint slot_count, has_matrices, first_block, first_group;
    uint offsets[VULKAN_OUTPUTS], instance_strides[VULKAN_OUTPUTS];
} job;

#ifdef BINDLESS
layout(set = 0, binding = 0) readonly buffer Pool { uint words[]; } pool[SLABS];
#define POOL(slab) pool[nonuniformEXT(slab)].words
uvec2 locate(uint address) {
    return uvec2(address & ((1u << SLAB_SHIFT) - 1u), address >> SLAB_SHIFT);
}
#else
layout(set = 0, binding = 0) readonly buffer Pool { uint words[]; } pool;
#define POOL(slab) pool.words
uvec2 locate(uint address) {
    return uvec2(address, 0u);
}
#endif

layout(set = 1, binding = VULKAN_BINDING_MESH) readonly buffer Mesh { uint mesh[]; };
layout(set = 1, binding = VULKAN_BINDING_FRAME) readonly buffer Frame { uint frame[]; };
layout(set = 1, binding = VULKAN_BINDING_FRAME) readonly buffer FrameRows { vec4 frame_rows[]; };

layout(set = 1, binding = VULKAN_BINDING_OUTPUTS) buffer Output0 { float output_0[]; };
layout(set = 1, binding = VULKAN_BINDING_OUTPUTS + 1u) buffer Output1 { float output_1[]; };
layout(set = 1, binding = VULKAN_BINDING_OUTPUTS + 2u) buffer Output2 { float output_2[]; };
layout(set = 1, binding = VULKAN_BINDING_OUTPUTS + 3u) buffer Output3 { float output_3[]; };
layout(set = 1, binding = VULKAN_BINDING_OUTPUTS + 4u) buffer Output4 { float output_4[]; };
layout(set = 1, binding = VULKAN_BINDING_OUTPUTS + 5u) buffer Previous { float previous[]; };

// Loops over attributes and components are unrolled, so all of these fold to constants.

const uint POSITIONS = 0u, NORMALS = 1u, TANGENTS = 2u, TEXCOORDS = 3u, COLORS = 4u;
const uint ATTRIBUTES = 5u;

#define UNROLL(i, count) [[unroll]] for (uint i = 0u; i < (count); i++)

bool has(uint set, uint a) {
    return ((set >> a) & 1u) != 0u;
}

uint width(uint a) {
    return (0x42433u >> (4u * a)) & 15u;
}

uint delta_width(uint a) {
    return (0x42333u >> (4u * a)) & 15u;
}

// How many of the set's attributes come before `a`, and the floats in their values and deltas.
uint count_before(uint set, uint a) {
    return uint(bitCount(set & ((1u << a) - 1u)));
}

uint deltas_before(uint set, uint a) {
    uint before = set & ((1u << a) - 1u);
    return 3u * count_before(set, a) - uint(has(before, TEXCOORDS)) + uint(has(before, COLORS));
}

uint values_before(uint set, uint a) {
    return deltas_before(set, a) + uint(a > TANGENTS && has(set, TANGENTS));
}

uint stride(uint a) {
    return a == 0u ? STRIDE_0 : a == 1u ? STRIDE_1 : a == 2u ? STRIDE_2 : a == 3u ? STRIDE_3
                                                                                  : STRIDE_4;
}

uint run_byte(uint a, uint byte) {
    uint run = a == 0u ? RUN_0 : a == 1u ? RUN_1 : a == 2u ? RUN_2 : a == 3u ? RUN_3 : RUN_4;
    return (run >> (8u * byte)) & 255u;
}

uint run_start(uint a) {
    return run_byte(a, 0u);
}

uint run_width(uint a) {
    return run_byte(a, 1u);
}

uint run_column(uint a) {
    return run_byte(a, 2u);
}
