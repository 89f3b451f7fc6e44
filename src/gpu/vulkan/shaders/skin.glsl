// Finding a vertex's matrix. A team fetches all the matrices that its block needs with one load,
// an instance ahead, into its palette in the tile.

struct Skin {
    uint start, depth; // where the block's influences are; the most that a vertex has
    uint quad;         // which row of which of an instance's matrices this lane fetches
    uvec2 influences[VULKAN_PALETTE_DEPTH];
};

Skin find_skin() {
    Skin skin = Skin(0u, 0u, min(lane, 2u), uvec2[](uvec2(0u), uvec2(0u), uvec2(0u), uvec2(0u)));
    if (SKINNED) {
        uint entry = job.skin + block * VULKAN_BLOCK;
        uvec2 influences = mesh_pairs[entry / 2u + VULKAN_PALETTE_JOINTS * 3u / 2u];
        skin.start = influences.x;
        skin.depth = influences.y;
        skin.quad = mesh[entry + min(lane, VULKAN_PALETTE_JOINTS * 3u - 1u)];
    }
    return skin;
}

uvec2 read_influence(Skin skin, uint i) {
    return mesh_pairs[skin.start / 2u + i * VULKAN_BLOCK + lane];
}

void read_influences(inout Skin skin) {
    uint last = (skin.depth & ~VULKAN_NO_PALETTE) - 1u;
    EACH_OF_4(i, SKINNED, skin.influences[i] = read_influence(skin, min(i, last)))
}

uint first_quad(uint instance) {
    uint slot = min(group * GROUP + instance, job.slot_count - 1u);
    return job.matrices / 4u + slot * job.joint_count * 3u;
}

vec4 fetch_palette(Skin skin, uint instance) {
    return PLACED ? frame_quads[first_quad(instance) + skin.quad] : vec4(0.0);
}

uint palette_word(uint quad) {
    return TILED_PALETTES + 4u * (team * PALETTE_QUADS + quad);
}

// Spare lanes write too: under a condition, compilers move the fetch down to here.
void put_palette(vec4 quad) {
    if (PLACED && (GROUP > 1u || team == 0u)) {
        write_tile_quad(palette_word(lane), floatBitsToUint(quad));
    }
}

mat3x4 palette_matrix(uint quad) {
    return mat3x4(uintBitsToFloat(read_tile_quad(palette_word(quad))),
                  uintBitsToFloat(read_tile_quad(palette_word(quad + 1u))),
                  uintBitsToFloat(read_tile_quad(palette_word(quad + 2u))));
}

mat3x4 read_matrix(uint instance, uint quad) {
    uint at = first_quad(instance) + quad;
    return mat3x4(frame_quads[at], frame_quads[at + 1u], frame_quads[at + 2u]);
}

// Returns the matrix's rows.
mat3x4 find_matrix(Skin skin, uint instance, uint slot) {
    if (!SKINNED) {
        return PLACED ? palette_matrix(0u) : mat3x4(1.0);
    }
    if ((slot & VULKAN_SLOT_SKINNED) == 0u) {
        return read_matrix(instance, 0u);
    }
    mat3x4 rows = mat3x4(0.0);
    if (skin.depth <= VULKAN_PALETTE_DEPTH) {
        EACH_OF_4(i, i == 0u || i < skin.depth,
            rows += uintBitsToFloat(skin.influences[i].y) * palette_matrix(skin.influences[i].x))
        return rows;
    }
    [[dont_unroll]] for (uint i = 0u; i < skin.depth - VULKAN_NO_PALETTE; i++) {
        uvec2 influence = read_influence(skin, i);
        rows += uintBitsToFloat(influence.y) * read_matrix(instance, influence.x);
    }
    return rows;
}
