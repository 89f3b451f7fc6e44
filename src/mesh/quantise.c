#include "mesh/quantise.h"

#include "base/bits.h"
#include "mesh/box.h"

#include <float.h>
#include <math.h>

double mien_delta_tolerance(mien_attribute attribute, const float *asked, const mien_box *bounds,
                            float largest) {
    if (asked && (*asked == 0 || attribute == MIEN_POSITIONS)) {
        return *asked;
    }
    if (attribute != MIEN_POSITIONS) {
        return attribute == MIEN_TEXCOORDS ? 1e-5 : 1e-3;
    }
    return fmin(1e-5 * mien_box_diagonal(bounds), 1e-3 * largest);
}

/* 0 if the deltas must stay floats. */
static float choose_quantising_step(float largest, double tolerance) {
    if (tolerance == 0) {
        return 0;
    }
    /* Just under twice the tolerance, to leave room for float rounding. */
    double levels = ceil(largest / (1.96 * tolerance));
    /* The largest component lands on a step, so a round number in a file comes out round. */
    double step = largest / levels;
    /* The kernels scale steps by powers of two, which must stay exact. */
    return levels <= MIEN_LARGEST_MULTIPLE && step > 1e-20 && step < 1e20 ? (float)step : 0;
}

/* Totals for each lane, so that the loops over a block vectorise. */
typedef struct lane_totals {
    float error[MIEN_STAGED_VALUES], min[MIEN_STAGED_VALUES], max[MIEN_STAGED_VALUES];
    double squared_length[MIEN_BLOCK];
    uint32_t moved;
} lane_totals;

static void round_staged_block(float *restrict values, float step, float inverse,
                               float *restrict worst) {
    for (size_t i = 0; i < MIEN_STAGED_VALUES; i++) {
        float multiple = (float)(int32_t)(values[i] * inverse + copysignf(0.5F, values[i]));
        float error = fabsf(multiple * step - values[i]);
        worst[i] = error > worst[i] ? error : worst[i];
        values[i] = multiple;
    }
}

static void total_staged_block(const float *restrict values, lane_totals *restrict totals) {
    double squares[MIEN_BLOCK] = {0};
    for (size_t i = 0; i < MIEN_STAGED_VALUES; i++) {
        totals->min[i] = values[i] < totals->min[i] ? values[i] : totals->min[i];
        totals->max[i] = values[i] > totals->max[i] ? values[i] : totals->max[i];
    }
    for (size_t plane = 0; plane < MIEN_STAGED_VALUES; plane += MIEN_BLOCK) {
        for (size_t i = 0; i < MIEN_BLOCK; i++) {
            squares[i] += (double)values[plane + i] * values[plane + i];
        }
    }
    for (size_t i = 0; i < MIEN_BLOCK; i++) {
        totals->squared_length[i] =
            squares[i] > totals->squared_length[i] ? squares[i] : totals->squared_length[i];
        totals->moved += squares[i] > 0;
    }
}

mien_summary mien_quantise(mien_stage *stage, double tolerance) {
    bool negligible = stage->largest <= tolerance;
    float step = negligible ? 1 : choose_quantising_step(stage->largest, tolerance);
    mien_summary summary = {.exact = step == 0, .step = step == 0 ? 1 : step};
    float inverse = negligible ? 0 : 1 / summary.step;

    lane_totals totals = {.moved = 0};
    for (size_t tile = 0; tile < stage->tile_count; tile++) {
        for (uint64_t left = stage->touched[tile]; left; left &= left - 1) {
            float *values =
                stage->planes + (tile * MIEN_TILE + mien_lowest_bit(left)) * MIEN_STAGED_VALUES;
            if (!summary.exact) {
                round_staged_block(values, step, inverse, totals.error);
            }
            total_staged_block(values, &totals);
        }
    }

    double squared_length = 0;
    for (size_t i = 0; i < MIEN_STAGED_VALUES; i++) {
        size_t axis = i / MIEN_BLOCK;
        summary.error = fmaxf(summary.error, totals.error[i]);
        squared_length = fmax(squared_length, totals.squared_length[i % MIEN_BLOCK]);
        if (axis < 3) {
            summary.min[axis] = fminf(summary.min[axis], totals.min[i] * summary.step);
            summary.max[axis] = fmaxf(summary.max[axis], totals.max[i] * summary.step);
        }
    }
    summary.largest = (float)fmin(sqrt(squared_length) * summary.step, FLT_MAX);
    summary.moved = totals.moved;
    return summary;
}
