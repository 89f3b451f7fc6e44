#include "deform/direction.h"

#include <float.h>
#include <string.h>

/* Matrices here are 3 x 3, in columns. */

static void add_linear_part(double *matrix, const float *affine, double weight) {
    for (size_t i = 0; i < 9; i++) {
        matrix[i] += weight * affine[i / 3 * 4 + i % 3];
    }
}

static void blend_lane_matrix(const mien_plan *plan, size_t block, size_t lane, double *matrix) {
    const mien_mesh *mesh = plan->mesh;
    for (size_t i = 0; i < 9; i++) {
        matrix[i] = !plan->joints && !plan->transform && i % 4 == 0;
    }
    if (plan->transform) {
        add_linear_part(matrix, plan->transform, 1);
    } else if (plan->joints) {
        for (size_t row = mesh->skin_starts[block]; row < mesh->skin_starts[block + 1]; row++) {
            add_linear_part(matrix, plan->joints + (size_t)mesh->skin_joints[row] * 16,
                            mesh->skin_weights[row * MIEN_BLOCK + lane]);
        }
    }
}

/* Makes it its inverse transpose up to a positive factor, which a singular matrix has too. */
static void make_normal_matrix(double *matrix) {
    double cofactors[9];
    for (size_t i = 0; i < 9; i++) {
        const double *a = matrix + (i / 3 + 1) % 3 * 3;
        const double *b = matrix + (i / 3 + 2) % 3 * 3;
        cofactors[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
    double determinant =
        matrix[0] * cofactors[0] + matrix[1] * cofactors[1] + matrix[2] * cofactors[2];
    for (size_t i = 0; i < 9; i++) {
        matrix[i] = determinant < 0 ? -cofactors[i] : cofactors[i];
    }
}

static bool turn_to_unit(const double *matrix, const float *vector, float *result) {
    double turned[3];
    double squares = 0;
    for (size_t i = 0; i < 3; i++) {
        turned[i] = matrix[i] * vector[0] + matrix[3 + i] * vector[1] + matrix[6 + i] * vector[2];
        squares += turned[i] * turned[i];
    }
    if (!(squares > DBL_MIN && squares < DBL_MAX)) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        result[i] = (float)(turned[i] / sqrt(squares));
    }
    return true;
}

void mien_mend_directions(const mien_plan *plan, mien_attribute attribute, size_t block,
                          const float *sums, unsigned char *triples) {
    static const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const float *planes =
        plan->mesh->base[attribute] + block * MIEN_BLOCK * mien_attribute_width(attribute);
    for (size_t lane = 0; lane < MIEN_BLOCK; lane++) {
        float base[3];
        float morphed[3];
        for (size_t axis = 0; axis < 3; axis++) {
            base[axis] = planes[axis * MIEN_BLOCK + lane];
            morphed[axis] = base[axis] + sums[axis * MIEN_BLOCK + lane];
        }
        double matrix[9];
        blend_lane_matrix(plan, block, lane, matrix);
        if (attribute == MIEN_NORMALS) {
            make_normal_matrix(matrix);
        }
        float result[3] = {0, 0, 0};
        if (!turn_to_unit(matrix, morphed, result) && !turn_to_unit(matrix, base, result) &&
            !turn_to_unit(identity, base, result)) {
            result[attribute == MIEN_NORMALS ? 2 : 0] = 1;
        }
        memcpy(triples + lane * sizeof result, result, sizeof result);
    }
}
