#include "mesh/stage.h"

#include "base/error.h"
#include "base/finite.h"
#include "mesh/desc.h"

#include <string.h>

bool mien_stage_init(mien_stage *stage, size_t vertex_count, mien_arena *arena, mien_error *error) {
    size_t blocks = mien_count_groups(vertex_count, MIEN_BLOCK);
    *stage = (mien_stage){.tile_count = mien_count_groups(blocks, MIEN_TILE)};
    stage->planes = mien_arena_reserve(arena, blocks, MIEN_STAGED_VALUES * sizeof(float), error);
    stage->touched = stage->planes
                         ? mien_arena_reserve(arena, stage->tile_count, sizeof(uint64_t), error)
                         : NULL;
    stage->listed =
        stage->touched ? mien_arena_reserve(arena, blocks, sizeof(uint16_t), error) : NULL;
    return stage->listed != NULL;
}

/* Copies of a fixed size, which compile to moves. */
static void read_delta_floats(const void *element, size_t width, float values[4]) {
    memcpy(values, element, 2 * sizeof(float));
    if (width > 2) {
        memcpy(&values[2], (const unsigned char *)element + 2 * sizeof(float), sizeof(float));
    }
    if (width > 3) {
        memcpy(&values[3], (const unsigned char *)element + 3 * sizeof(float), sizeof(float));
    }
}

/* The largest absolute value, as bits: these order as the floats do, with NaN on top. */
static uint32_t largest_magnitude_bits(const float values[4]) {
    uint32_t largest = 0;
    for (size_t i = 0; i < 4; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        bits &= 0x7FFFFFFFU;
        largest = bits > largest ? bits : largest;
    }
    return largest;
}

/* False if the vertex has been staged already. */
static bool stage_vertex(mien_stage *stage, size_t vertex, const float delta[4]) {
    size_t block = vertex / MIEN_BLOCK;
    size_t lane = vertex % MIEN_BLOCK;
    float *planes = stage->planes + block * MIEN_STAGED_VALUES;
    uint64_t bit = (uint64_t)1 << block % MIEN_TILE;
    if (!(stage->touched[block / MIEN_TILE] & bit)) {
        stage->touched[block / MIEN_TILE] |= bit;
        stage->listed[block] = 0;
        memset(planes, 0, MIEN_STAGED_VALUES * sizeof(float));
    }
    if (stage->listed[block] >> lane & 1) {
        return false;
    }
    stage->listed[block] |= (uint16_t)(1U << lane);
    for (size_t i = 0; i < 4; i++) {
        planes[i * MIEN_BLOCK + lane] = delta[i];
    }
    return true;
}

bool mien_stage_target(mien_stage *stage, const mien_mesh_desc *desc, size_t target,
                       mien_attribute attribute, mien_error *error) {
    const mien_deltas deltas = mien_target_deltas(&desc->targets[target], attribute);
    const mien_stream base = mien_desc_stream(desc, attribute);
    const bool whole_shape = desc->targets[target].whole_shape;
    const char *what = mien_attribute_name(attribute);
    const size_t width = mien_delta_width(attribute);
    const size_t base_size = mien_attribute_width(attribute) * sizeof(float);
    const size_t size = whole_shape ? base_size : width * sizeof(float);

    memset(stage->touched, 0, stage->tile_count * sizeof(uint64_t));
    uint32_t largest = 0;
    for (size_t i = 0; i < deltas.count; i++) {
        uint32_t vertex = (uint32_t)i;
        if (deltas.vertices) {
            memcpy(&vertex, mien_element(deltas.vertices, deltas.vertex_stride, sizeof vertex, i),
                   sizeof vertex);
            if (vertex >= base.count) {
                return MIEN_FAIL(error, MIEN_ERROR_DATA,
                                 "its %s list vertex %zu, but there are only %zu", what,
                                 (size_t)vertex, base.count);
            }
        }
        float delta[4] = {0};
        read_delta_floats(mien_element(deltas.data, deltas.stride, size, i), width, delta);
        if (whole_shape) {
            float rest[4] = {0};
            read_delta_floats(mien_element(base.data, base.stride, base_size, vertex), width, rest);
            for (size_t c = 0; c < 4; c++) {
                delta[c] -= rest[c];
            }
        }
        uint32_t magnitude = largest_magnitude_bits(delta);
        if (magnitude == 0 && !deltas.vertices) {
            continue;
        }
        if (!mien_floats_are_finite(&magnitude, 1)) {
            return MIEN_FAIL(error, MIEN_ERROR_DATA, "its %s are not finite at vertex %zu", what,
                             (size_t)vertex);
        }
        if (!stage_vertex(stage, vertex, delta)) {
            return MIEN_FAIL(error, MIEN_ERROR_DATA, "its %s list vertex %zu twice", what,
                             (size_t)vertex);
        }
        largest = magnitude > largest ? magnitude : largest;
    }
    memcpy(&stage->largest, &largest, sizeof largest);
    return true;
}
