/* What can be said of a pose without visiting its vertices. */
#include "base/error.h"
#include "base/matrix.h"
#include "deform/job.h"

#include <float.h>

/* Twice the rounding of one float operation, which covers the second-order terms too. */
#define ROUNDING ((double)FLT_EPSILON)

/* What morphing can do to one attribute. */
typedef struct morph_reach {
    double low[3], high[3];   /* the box of the summed deltas */
    double magnitude;         /* the largest component of a morphed value */
    double packing, rounding; /* errors */
} morph_reach;

static morph_reach find_morph_reach(const mien_job *job, mien_attribute attribute) {
    const mien_summary *summaries = job->mesh->summaries[attribute];
    morph_reach reach = {.magnitude = 0};
    size_t active = 0;
    for (size_t target = 0; summaries && target < mien_used_weights(job); target++) {
        const mien_summary *summary = &summaries[target];
        double weight = job->weights[target];
        if (weight == 0) {
            continue;
        }
        active++;
        for (size_t axis = 0; axis < 3; axis++) {
            reach.low[axis] += weight * (weight > 0 ? summary->min : summary->max)[axis];
            reach.high[axis] += weight * (weight > 0 ? summary->max : summary->min)[axis];
        }
        reach.magnitude += fabs(weight) * summary->largest;
        reach.packing += fabs(weight) * summary->error * (1 + ROUNDING);
        reach.rounding += (double)MIEN_SMALLEST_SCALE * summary->largest / summary->step;
    }
    if (reach.magnitude > 0) {
        double base = job->mesh->header->magnitude[attribute];
        reach.rounding += ROUNDING * ((double)(active + 3) * reach.magnitude + base) + FLT_MIN;
    }
    reach.magnitude += job->mesh->header->magnitude[attribute];
    return reach;
}

/* The matrices that place the job's vertices: each vertex takes a convex blend of them. */
typedef struct placing_matrices {
    const float *matrices;
    const mien_box *boxes; /* of the base vertices that each one moves */
    size_t count;
    double rounding; /* relative */
} placing_matrices;

static placing_matrices find_placing_matrices(const mien_job *job) {
    const mien_mesh_header *header = job->mesh->header;
    if (mien_job_is_skinned(job)) {
        return (placing_matrices){job->joints, job->mesh->joint_bounds, header->joint_count,
                                  ROUNDING * (header->influence_count + 4.0)};
    }
    return (placing_matrices){mien_matrix_or_identity(job->transform), &header->bounds, 1,
                              mien_matrix_is_identity(job->transform) ? 0 : 3 * ROUNDING};
}

/* How far one row of a matrix can stretch an error in every component. */
static double row_stretch(const float *matrix, size_t row) {
    return fabs((double)matrix[row]) + fabs((double)matrix[4 + row]) +
           fabs((double)matrix[8 + row]);
}

static double placed_rounding(const placing_matrices *placing, const float *matrix, size_t row,
                              const morph_reach *reach) {
    double stretch = row_stretch(matrix, row);
    return stretch * reach->rounding +
           placing->rounding *
               (stretch * reach->magnitude + fabs((double)matrix[12 + row]) + FLT_MIN);
}

static float float_at_least(double value) {
    if (fabs(value) > FLT_MAX) {
        return value > 0 ? INFINITY : -FLT_MAX;
    }
    float rounded = (float)value;
    return rounded < value ? nextafterf(rounded, INFINITY) : rounded;
}

bool mien_pose_bounds(const mien_job *job, mien_box *bounds, mien_error *error) {
    if (!mien_check_pose(job, error)) {
        return false;
    }
    morph_reach reach = find_morph_reach(job, MIEN_POSITIONS);
    placing_matrices placing = find_placing_matrices(job);
    for (size_t row = 0; row < 3; row++) {
        double lowest = DBL_MAX;
        double highest = -DBL_MAX;
        for (size_t i = 0; i < placing.count; i++) {
            const float *matrix = placing.matrices + 16 * i;
            const mien_box *box = &placing.boxes[i];
            if (box->min[0] > box->max[0]) {
                continue;
            }
            double slack = placed_rounding(&placing, matrix, row, &reach);
            double low = matrix[12 + row] - slack;
            double high = matrix[12 + row] + slack;
            for (size_t axis = 0; axis < 3; axis++) {
                double a = matrix[4 * axis + row] * (box->min[axis] + reach.low[axis]);
                double b = matrix[4 * axis + row] * (box->max[axis] + reach.high[axis]);
                low += a < b ? a : b;
                high += a < b ? b : a;
            }
            lowest = low < lowest ? low : lowest;
            highest = high > highest ? high : highest;
        }
        bounds->min[row] = -float_at_least(-lowest);
        bounds->max[row] = float_at_least(highest);
    }
    return true;
}

bool mien_pose_error(const mien_job *job, mien_attribute attribute, float *bound,
                     mien_error *error) {
    if (!mien_check_pose(job, error)) {
        return false;
    }
    if ((unsigned)attribute >= MIEN_ATTRIBUTE_COUNT) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "there is no attribute %d", (int)attribute);
    }
    morph_reach reach = find_morph_reach(job, attribute);
    placing_matrices placing = find_placing_matrices(job);
    double worst = attribute == MIEN_POSITIONS ? 0 : reach.packing + reach.rounding;
    for (size_t i = 0; attribute == MIEN_POSITIONS && i < placing.count; i++) {
        const float *matrix = placing.matrices + 16 * i;
        for (size_t row = 0; row < 3 && placing.boxes[i].min[0] <= placing.boxes[i].max[0]; row++) {
            worst = fmax(worst, row_stretch(matrix, row) * reach.packing +
                                    placed_rounding(&placing, matrix, row, &reach));
        }
    }
    *bound = float_at_least(worst);
    return true;
}
