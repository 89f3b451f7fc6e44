/* A ball that two targets turn into a rounded cube and a star, for the graphics examples. */
#ifndef MIEN_EXAMPLES_SHAPES_H
#define MIEN_EXAMPLES_SHAPES_H

#include "mien/mesh.h"

enum {
    SHAPE_RINGS = 64,
    SHAPE_SEGMENTS = 128,
    SHAPE_VERTICES = (SHAPE_RINGS + 1) * SHAPE_SEGMENTS,
    SHAPE_INDICES = SHAPE_RINGS * SHAPE_SEGMENTS * 6
};

typedef struct shapes {
    float positions[3][SHAPE_VERTICES][3], normals[3][SHAPE_VERTICES][3]; /* the ball first */
    uint32_t indices[SHAPE_INDICES];
    mien_target targets[2];
    mien_mesh_desc desc;
} shapes;

void shapes_make(shapes *result);

#endif
