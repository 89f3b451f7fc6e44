#include "deform/direction.h"

#include <float.h>
#include <math.h>

static void cross_columns(const float *a, const float *b, double *result) {
    for (size_t i = 0; i < 3; i++) {
        result[i] =
            (double)a[(i + 1) % 3] * b[(i + 2) % 3] - (double)a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

/* The inverse transpose up to a positive factor, which a singular matrix has too. */
static void normal_matrix_of(const float *matrix, double *result) {
    for (size_t column = 0; column < 3; column++) {
        cross_columns(matrix + (column + 1) % 3 * 3, matrix + (column + 2) % 3 * 3,
                      result + column * 3);
    }
    double determinant = matrix[0] * result[0] + matrix[1] * result[1] + matrix[2] * result[2];
    for (size_t i = 0; determinant < 0 && i < 9; i++) {
        result[i] = -result[i];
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

void mien_finish_direction(mien_attribute attribute, const float *matrix, const float *morphed,
                           const float *base, float *result) {
    static const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    double turn[9];
    for (size_t i = 0; i < 9; i++) {
        turn[i] = matrix[i];
    }
    if (attribute == MIEN_NORMALS) {
        normal_matrix_of(matrix, turn);
    }
    if (!turn_to_unit(turn, morphed, result) && !turn_to_unit(turn, base, result) &&
        !turn_to_unit(identity, base, result)) {
        result[0] = attribute == MIEN_NORMALS ? 0.0F : 1.0F;
        result[1] = 0;
        result[2] = 1 - result[0];
    }
}
