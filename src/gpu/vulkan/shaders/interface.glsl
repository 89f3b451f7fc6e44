// Everything that the library hands the shader: vulkan_variant, vulkan_constants and the buffers.

#include "format.h"

// A workgroup deforms one block for a group of instances. A team is 32 invocations, one for each
// vertex; teams only ever meet at workgroup barriers, so the subgroup size does not matter.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint TEAMS = 4u;
layout(constant_id = 2) const uint GROUP = 1u;      // 1, or TEAMS x BATCH
layout(constant_id = 3) const uint BATCH = 1u;      // instances in a team's registers: 1, 4 or 8
layout(constant_id = 4) const uint VECTOR = 1u;     // floats in one store: 1, 2 or 4
layout(constant_id = 5) const bool PLACED = true;   // the instances have matrices
layout(constant_id = 6) const uint PASS_WORDS = 1u; // mask words whose rows are listed at a time: up to 4
layout(constant_id = 7) const uint TILE_WORDS = 1u;
layout(constant_id = 8) const uint SLABS = 1u;
layout(constant_id = 9) const uint SLAB_SHIFT = 0u;

// A bit for each attribute.
layout(constant_id = 10) const uint PRESENT = 1u;
layout(constant_id = 11) const uint WRITTEN = 1u;
layout(constant_id = 12) const uint MOVED = 1u; // written, and moved by some target
layout(constant_id = 13) const uint EXACT = 0u; // kept as floats by some target

layout(constant_id = 14) const uint MOVED_COUNT = 1u; // attributes in MOVED, or 1
layout(constant_id = 15) const uint MOVED_WIDTH = 3u; // floats in their deltas, or 1
layout(constant_id = 16) const uint WRITTEN_WIDTH = 3u;
layout(constant_id = 17) const bool SKINNED = false;

// For each output, the words from one vertex to the next.
layout(constant_id = 18) const uint STRIDE_0 = 0u;
layout(constant_id = 19) const uint STRIDE_1 = 0u;
layout(constant_id = 20) const uint STRIDE_2 = 0u;
layout(constant_id = 21) const uint STRIDE_3 = 0u;
layout(constant_id = 22) const uint STRIDE_4 = 0u;
layout(constant_id = 23) const uint STRIDE_5 = 0u;

// Attributes that touch in the output are written as one run. For each attribute: the width of the
// runs before its own, its run's width, and its column in that run, a byte each.
layout(constant_id = 24) const uint RUN_0 = 0u;
layout(constant_id = 25) const uint RUN_1 = 0u;
layout(constant_id = 26) const uint RUN_2 = 0u;
layout(constant_id = 27) const uint RUN_3 = 0u;
layout(constant_id = 28) const uint RUN_4 = 0u;

layout(push_constant) uniform Constants {
    uint vertex_count, target_count, mask_words, joint_count;
    uint masks, base, skin;                         // in the mesh, which starts with the steps
    uint actives, weights, tables, slots, matrices; // in the frame
    uint slot_count, first_block, first_group;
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

// Each access is bounds-checked on some drivers, so the buffers have views of every useful width.
#define VIEW(number, access, type, name) \
    layout(set = 1, binding = number) access buffer name##_block { type name[]; }
#define OUTPUT(a) \
    VIEW(VULKAN_BINDING_OUTPUTS + a, writeonly, float, floats_##a); \
    VIEW(VULKAN_BINDING_OUTPUTS + a, writeonly, vec2, pairs_##a); \
    VIEW(VULKAN_BINDING_OUTPUTS + a, writeonly, vec4, quads_##a)

VIEW(VULKAN_BINDING_MESH, readonly, uint, mesh);
VIEW(VULKAN_BINDING_MESH, readonly, uvec2, mesh_pairs);
VIEW(VULKAN_BINDING_FRAME, readonly, uint, frame);
VIEW(VULKAN_BINDING_FRAME, readonly, vec4, frame_quads);
OUTPUT(0);
OUTPUT(1);
OUTPUT(2);
OUTPUT(3);
OUTPUT(4);
layout(set = 1, binding = VULKAN_BINDING_OUTPUTS) buffer Old { float old_positions[]; };
VIEW(VULKAN_BINDING_OUTPUTS + VULKAN_PREVIOUS, writeonly, float, previous);

const uint POSITIONS = 0u, NORMALS = 1u, TANGENTS = 2u, TEXCOORDS = 3u, COLORS = 4u;
const uint ATTRIBUTES = 5u;

// An array stays in registers only if every index into it is a constant. Drivers take [[unroll]] as
// a hint, and NVIDIA's ignores it on large loops, so these loops are written out.
#define ONCE(i, value, condition, body) { const uint i = value; if (condition) { body; } }
#define EACH_OF_4(i, condition, body) \
    ONCE(i, 0u, condition, body) ONCE(i, 1u, condition, body) \
    ONCE(i, 2u, condition, body) ONCE(i, 3u, condition, body)
#define EACH_OF_8(i, condition, body) EACH_OF_4(i, condition, body) \
    ONCE(i, 4u, condition, body) ONCE(i, 5u, condition, body) \
    ONCE(i, 6u, condition, body) ONCE(i, 7u, condition, body)
#define EACH_ATTRIBUTE(a, set, body) EACH_OF_4(a, has(set, a), body) ONCE(a, 4u, has(set, a), body)

// All of these fold to constants.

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
