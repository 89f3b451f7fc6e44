#include "mesh/skin.h"

#include "base/checked.h"
#include "base/error.h"
#include "base/finite.h"
#include "base/host.h"
#include "mesh/box.h"
#include "mesh/desc.h"

#include <math.h>
#include <string.h>

typedef struct skin_packing {
    mien_skin_builder *builder;
    const mien_mesh_desc *desc;
    mien_arena *arena;
    uint32_t *latest_rows; /* for each joint, 1 + its latest row, or 0 */
    size_t unweighted, rescaled, negative;
} skin_packing;

static uint16_t read_influence_joint(const mien_mesh_desc *desc, size_t vertex, size_t influence) {
    uint16_t joint;
    const void *joints = mien_element(desc->joints.data, desc->joints.stride,
                                      desc->influence_count * sizeof joint, vertex);
    memcpy(&joint, mien_element(joints, 0, sizeof joint, influence), sizeof joint);
    return joint;
}

static float read_influence_weight(const mien_mesh_desc *desc, size_t vertex, size_t influence) {
    float weight;
    const void *weights = mien_element(desc->joint_weights.data, desc->joint_weights.stride,
                                       desc->influence_count * sizeof weight, vertex);
    memcpy(&weight, mien_element(weights, 0, sizeof weight, influence), sizeof weight);
    return weight;
}

static bool add_influence(skin_packing *packing, size_t vertex, uint16_t joint, float weight,
                          mien_error *error) {
    mien_skin_builder *builder = packing->builder;
    if (packing->latest_rows[joint] <= builder->starts[vertex / MIEN_BLOCK]) {
        if (!mien_check_limit(builder->row_count, INT32_MAX, "rows of joint weights", error)) {
            return false;
        }
        builder->rows = mien_arena_grow(packing->arena, builder->rows, &builder->row_capacity,
                                        builder->row_count + 1, sizeof *builder->rows, error);
        if (!builder->rows) {
            return false;
        }
        builder->rows[builder->row_count++] = (mien_skin_row){.joint = joint};
        packing->latest_rows[joint] = (uint32_t)builder->row_count;
    }
    builder->rows[packing->latest_rows[joint] - 1].weights[vertex % MIEN_BLOCK] += weight;
    return true;
}

static bool add_vertex_influences(skin_packing *packing, size_t vertex, mien_error *error) {
    const mien_mesh_desc *desc = packing->desc;
    double sum = 0;
    for (size_t i = 0; i < desc->influence_count; i++) {
        float weight = read_influence_weight(desc, vertex, i);
        if (!mien_is_finite(weight) || weight < -MIEN_JOINT_WEIGHT_SLACK) {
            return MIEN_FAIL(error, MIEN_ERROR_DATA,
                             "a joint weight of vertex %zu is negative or not finite", vertex);
        }
        sum += weight > 0 ? weight : 0;
        packing->negative += weight < 0;
    }
    if (sum == 0) {
        packing->unweighted++;
        return add_influence(packing, vertex, read_influence_joint(desc, vertex, 0), 1, error);
    }
    packing->rescaled += fabs(sum - 1) > MIEN_JOINT_WEIGHT_SLACK;
    for (size_t i = 0; i < desc->influence_count; i++) {
        float weight = (float)(read_influence_weight(desc, vertex, i) / sum);
        if (weight > 0 &&
            !add_influence(packing, vertex, read_influence_joint(desc, vertex, i), weight, error)) {
            return false;
        }
    }
    return true;
}

/* Spare lanes copy the last vertex, so that the kernels meet no degenerate matrix there. */
static void close_skin_block(mien_skin_builder *builder, size_t block, size_t lanes,
                             mien_mesh_header *header) {
    uint32_t influences[MIEN_BLOCK] = {0};
    for (size_t i = builder->starts[block]; i < builder->row_count; i++) {
        mien_skin_row *row = &builder->rows[i];
        header->joint_count = (uint32_t)mien_size_max(header->joint_count, row->joint + 1U);
        for (size_t lane = 0; lane < MIEN_BLOCK; lane++) {
            row->weights[lane] = fminf(row->weights[mien_size_min(lane, lanes - 1)], 1);
            influences[lane] += row->weights[lane] > 0;
            header->influence_count =
                (uint32_t)mien_size_max(header->influence_count, influences[lane]);
        }
    }
    builder->starts[block + 1] = (uint32_t)builder->row_count;
    header->skin_row_count = (uint32_t)builder->row_count;
}

static size_t highest_listed_joint(const mien_mesh_desc *desc) {
    size_t highest = 0;
    for (size_t vertex = 0; vertex < desc->positions.count; vertex++) {
        for (size_t i = 0; i < desc->influence_count; i++) {
            highest = mien_size_max(highest, read_influence_joint(desc, vertex, i));
        }
    }
    return highest;
}

static void warn_of_mended_skin(const skin_packing *packing) {
    const mien_host *host = &packing->arena->host;
    if (packing->unweighted) {
        mien_warn(host,
                  "%zu vertices have no joint weights; each follows the first joint that it lists",
                  packing->unweighted);
    }
    if (packing->rescaled) {
        mien_warn(host, "the joint weights of %zu vertices were scaled to sum to 1",
                  packing->rescaled);
    }
    if (packing->negative) {
        mien_warn(host, "%zu joint weights just below 0 count as 0", packing->negative);
    }
}

bool mien_build_skin(mien_skin_builder *builder, const mien_mesh_desc *desc,
                     mien_mesh_header *header, mien_arena *arena, mien_error *error) {
    size_t vertex_count = desc->positions.count;
    size_t blocks = mien_count_groups(vertex_count, MIEN_BLOCK);
    skin_packing packing = {.builder = builder, .desc = desc, .arena = arena};
    builder->starts = mien_arena_allocate(arena, blocks + 1, sizeof(uint32_t), error);
    packing.latest_rows =
        builder->starts
            ? mien_arena_allocate(arena, highest_listed_joint(desc) + 1, sizeof(uint32_t), error)
            : NULL;
    if (!packing.latest_rows) {
        return false;
    }
    for (size_t block = 0; block < blocks; block++) {
        size_t lanes = mien_size_min(MIEN_BLOCK, vertex_count - block * MIEN_BLOCK);
        for (size_t lane = 0; lane < lanes; lane++) {
            if (!add_vertex_influences(&packing, block * MIEN_BLOCK + lane, error)) {
                return false;
            }
        }
        close_skin_block(builder, block, lanes, header);
    }
    warn_of_mended_skin(&packing);
    return true;
}

static void widen_joint_bounds(mien_box *box, const float *weights, const float *positions) {
    for (size_t lane = 0; lane < MIEN_BLOCK; lane++) {
        if (weights[lane] > 0) {
            mien_widen_box(box, positions + lane, MIEN_BLOCK);
        }
    }
}

void mien_write_skin(const mien_skin_builder *builder, const mien_mesh_header *header,
                     unsigned char *bytes) {
    mien_mesh_layout layout = mien_lay_out_mesh(header);
    size_t blocks = mien_count_groups(header->vertex_count, MIEN_BLOCK);
    const float *positions = (void *)(bytes + layout.base[MIEN_POSITIONS]);
    float *weights = (void *)(bytes + layout.skin_weights);
    uint16_t *joints = (void *)(bytes + layout.skin_joints);
    mien_box *bounds = (void *)(bytes + layout.joint_bounds);

    memcpy(bytes + layout.skin_starts, builder->starts, (blocks + 1) * sizeof(uint32_t));
    for (size_t joint = 0; joint < header->joint_count; joint++) {
        bounds[joint] = mien_empty_box();
    }
    for (size_t block = 0; block < blocks; block++) {
        for (size_t i = builder->starts[block]; i < builder->starts[block + 1]; i++) {
            const mien_skin_row *row = &builder->rows[i];
            joints[i] = row->joint;
            memcpy(weights + i * MIEN_BLOCK, row->weights, sizeof row->weights);
            widen_joint_bounds(&bounds[row->joint], row->weights,
                               positions + block * MIEN_ROW_VALUES);
        }
    }
}
