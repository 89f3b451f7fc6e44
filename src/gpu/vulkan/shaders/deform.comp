// Morphs, skins and writes one block of vertices for a group of instances.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#ifdef BINDLESS
#extension GL_EXT_nonuniform_qualifier : require
#endif

#include "interface.glsl"

shared float tile[TILE_WORDS]; // first decoded rows, then finished vertices
shared uint slots[TEAMS * BATCH];

uint block, group, team, lane;
bool team_is_busy;

#include "morph.glsl"
#include "place.glsl"
#include "store.glsl"

void main() {
    block = job.first_block + gl_WorkGroupID.x;
    group = job.first_group + gl_WorkGroupID.y;
    team = gl_LocalInvocationIndex / VULKAN_BLOCK;
    lane = gl_LocalInvocationIndex % VULKAN_BLOCK;
    uint slot_count = min(job.slot_count - group * GROUP, GROUP);
    team_is_busy = team * BATCH < slot_count;

    uint slot = frame[job.slots + group * GROUP + min(gl_LocalInvocationIndex, slot_count - 1u)];
    uvec2 skin = uvec2(0u);
    if (SKINNED) {
        skin = uvec2(mesh[job.skin + 2u * block], mesh[job.skin + 2u * block + 1u]);
    }
    Vertex base = read_base();

    morph();

    if (gl_LocalInvocationIndex < GROUP) {
        slots[gl_LocalInvocationIndex] = slot;
    }
    UNROLL(round, BATCH / ROUND) {
        uint first = team * BATCH + round * ROUND;
        barrier();
        if (team_is_busy) {
            if (job.has_matrices != 0u) {
                blend_matrices(first, skin);
            }
            UNROLL(turn, ROUND) {
                stage_vertex(turn, finish_vertex(base, round * ROUND + turn));
            }
        }
        barrier();
        UNROLL(turn, ROUND) if (first + turn < slot_count) {
            store_vertices(turn, slots[first + turn]);
        }
    }
}
