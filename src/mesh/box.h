/* Growing a box around points. */
#ifndef MIEN_SRC_MESH_BOX_H
#define MIEN_SRC_MESH_BOX_H

#include "mien/mesh.h"

#include <float.h>
#include <math.h>

static inline mien_box mien_empty_box(void) {
    return (mien_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

/* The point's coordinates lie `spacing` floats apart. */
static inline void mien_widen_box(mien_box *box, const float *point, size_t spacing) {
    for (size_t axis = 0; axis < 3; axis++) {
        float value = point[axis * spacing];
        box->min[axis] = value < box->min[axis] ? value : box->min[axis];
        box->max[axis] = value > box->max[axis] ? value : box->max[axis];
    }
}

static inline double mien_box_diagonal(const mien_box *box) {
    double squares = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double side = (double)box->max[axis] - box->min[axis];
        squares += side * side;
    }
    return sqrt(squares);
}

#endif
