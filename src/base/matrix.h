/* Affine matrices: 16 floats, by column. */
#ifndef MIEN_SRC_BASE_MATRIX_H
#define MIEN_SRC_BASE_MATRIX_H

#include <stdbool.h>
#include <stddef.h>

static inline const float *mien_matrix_or_identity(const float *matrix) {
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    return matrix ? matrix : identity;
}

/* NULL counts as the identity. */
static inline bool mien_matrix_is_identity(const float *matrix) {
    for (size_t i = 0; matrix && i < 16; i++) {
        if (matrix[i] != (float)(i % 5 == 0)) {
            return false;
        }
    }
    return true;
}

#endif
