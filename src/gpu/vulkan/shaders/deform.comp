// Morphs, skins and writes one block of vertices for a group of instances.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#ifdef BINDLESS
#extension GL_EXT_nonuniform_qualifier : require
#endif

#include "interface.glsl"

struct Vertex {
    vec4 values[ATTRIBUTES];
};

const Vertex ZERO = Vertex(vec4[](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0)));

// Shared memory decides how many workgroups run at once, so one array serves twice.
shared uint tile[TILE_WORDS];

// While morphing: a decoded row for each team, the group's weights for those, and the listed rows.
const uint BUSY_TEAMS = GROUP == 1u ? 1u : TEAMS;
const uint TILED_WEIGHTS = BUSY_TEAMS * MOVED_WIDTH * VULKAN_BLOCK;
const uint LISTED_WEIGHTS = TILED_WEIGHTS + (GROUP == 1u ? 0u : TEAMS * GROUP);
const uint LISTED_FIELDS = LISTED_WEIGHTS + PASS_WORDS * 32u;

// Afterwards: a finished block for each team, the base, each team's palette, and the slots.
const uint TILED_BASE = BUSY_TEAMS * WRITTEN_WIDTH * VULKAN_BLOCK;
const uint TILED_PALETTES = TILED_BASE + WRITTEN_WIDTH * VULKAN_BLOCK;
const uint PALETTE_QUADS = PLACED ? VULKAN_BLOCK : 0u;
const uint TILED_SLOTS = TILED_PALETTES + BUSY_TEAMS * PALETTE_QUADS * 4u;

float read_tile(uint at) {
    return uintBitsToFloat(tile[at]);
}

uvec4 read_tile_quad(uint at) {
    return uvec4(tile[at], tile[at + 1u], tile[at + 2u], tile[at + 3u]);
}

void write_tile(uint at, float value) {
    tile[at] = floatBitsToUint(value);
}

void write_tile_quad(uint at, uvec4 words) {
    EACH_OF_4(c, true, tile[at + c] = words[c])
}

uint block, group, team, lane;

#include "rows.glsl"

#include "morph_group.glsl"
#include "morph_one.glsl"
#include "place.glsl"
#include "skin.glsl"
#include "store.glsl"

// The teams share out the components of the base, so that each holds few while it morphs.
uint base_column(uint i) {
    uint column = min(i * TEAMS + team, WRITTEN_WIDTH - 1u), present = 0u;
    EACH_ATTRIBUTE(a, WRITTEN, if (column >= values_before(WRITTEN, a)) {
        present = column - values_before(WRITTEN, a) + values_before(PRESENT, a);
    })
    return present;
}

// The tile's first use is over, and its second has not begun.
Vertex share_base(vec4 columns) {
    EACH_OF_4(i, i * TEAMS < WRITTEN_WIDTH && i * TEAMS + team < WRITTEN_WIDTH,
        write_tile(TILED_BASE + (i * TEAMS + team) * VULKAN_BLOCK + lane, columns[i]))
    barrier();
    Vertex base = ZERO;
    EACH_ATTRIBUTE(a, WRITTEN, EACH_OF_4(c, c < width(a),
        uint column = values_before(WRITTEN, a) + c;
        base.values[a][c] = read_tile(TILED_BASE + column * VULKAN_BLOCK + lane)))
    return base;
}

// Every invocation calls this, for its barriers, even if its team has no such instance. Nothing in
// it waits for device memory, whose loads are slow behind so many stores.
void write_instance(uint turn, uint slot_count, Vertex base, Skin skin) {
    uint instance = team * BATCH + turn;
    bool exists = instance < slot_count;
    uint slot = tile[TILED_SLOTS + min(instance, GROUP - 1u)];
    vec4 next_palette = fetch_palette(skin, instance + 1u);
    if (exists) {
        stage_vertex(finish_vertex(take_sum(turn, base), find_matrix(skin, instance, slot)));
    }
    barrier();
    if (BATCH > 1u) {
        put_palette(next_palette);
    }
    if (STRIDE_5 != 0u) {
        if (exists) {
            save_positions(slot);
        }
        // Other invocations overwrite what this one read, and barrier() orders only the tile.
        groupMemoryBarrier();
        barrier();
    }
    if (exists) {
        store_vertices(slot);
    }
    if (BATCH > 1u) {
        barrier();
    }
}

void main() {
    block = job.first_block + gl_WorkGroupID.x;
    group = job.first_group + gl_WorkGroupID.y;
    team = gl_LocalInvocationIndex / VULKAN_BLOCK;
    lane = gl_LocalInvocationIndex % VULKAN_BLOCK;
    uint slot_count = min(job.slot_count - group * GROUP, GROUP);

    // Asked for first, so that they arrive while the targets are added.
    uint slot = frame[job.slots + group * GROUP + min(gl_LocalInvocationIndex, slot_count - 1u)];
    vec4 columns = vec4(0.0);
    EACH_OF_4(i, i * TEAMS < WRITTEN_WIDTH, columns[i] = read_base(base_column(i)))
    Skin skin = find_skin();
    vec4 palette = fetch_palette(skin, team * BATCH);

    if (GROUP == 1u) {
        morph_one();
    } else {
        morph_group(team * BATCH < slot_count);
    }

    read_influences(skin);
    put_palette(palette);
    if (gl_LocalInvocationIndex < GROUP) {
        tile[TILED_SLOTS + gl_LocalInvocationIndex] = slot;
    }
    Vertex base = share_base(columns);
    [[dont_unroll]] for (uint turn = 0u; turn < min(BATCH, slot_count); turn++) {
        write_instance(turn, slot_count, base, skin);
    }
}
