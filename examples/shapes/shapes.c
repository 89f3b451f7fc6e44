#include "shapes.h"

#include <math.h>

#define PI 3.14159265358979323846

static void surface_point(size_t shape, double down, double around, double point[3]) {
    double x = sin(down) * sin(around);
    double y = cos(down);
    double z = sin(down) * cos(around);
    double radii[] = {1, 0.95 * pow(pow(x, 12) + pow(y, 12) + pow(z, 12), -1.0 / 12),
                      1 + 0.3 * pow(sin(down), 3) * cos(6 * around)};
    point[0] = radii[shape] * x;
    point[1] = radii[shape] * y;
    point[2] = radii[shape] * z;
}

static void make_vertex(size_t shape, double down, double around, float position[3],
                        float normal[3]) {
    double at[3];
    double below[3];
    double beside[3];
    surface_point(shape, down, around, at);
    surface_point(shape, down + 1e-5, around, below);
    surface_point(shape, down, around + 1e-5, beside);
    double cross[3];
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        cross[i] =
            (below[j] - at[j]) * (beside[k] - at[k]) - (below[k] - at[k]) * (beside[j] - at[j]);
    }
    for (size_t i = 0; i < 3; i++) {
        position[i] = (float)at[i];
        normal[i] = (float)(cross[i] / hypot(cross[0], hypot(cross[1], cross[2])));
    }
}

void shapes_make(shapes *result) {
    uint32_t *index = result->indices;
    for (uint32_t v = 0; v < SHAPE_VERTICES; v++) {
        uint32_t ring = v / SHAPE_SEGMENTS;
        uint32_t segment = v % SHAPE_SEGMENTS;
        /* Just short of the poles, where the surface has no sideways direction. */
        double down = 1e-3 + (PI - 2e-3) * ring / SHAPE_RINGS;
        for (size_t shape = 0; shape < 3; shape++) {
            make_vertex(shape, down, 2 * PI * segment / SHAPE_SEGMENTS, result->positions[shape][v],
                        result->normals[shape][v]);
        }
        uint32_t next = v - segment + (segment + 1) % SHAPE_SEGMENTS;
        uint32_t quad[] = {v,    v + SHAPE_SEGMENTS, next,
                           next, v + SHAPE_SEGMENTS, next + SHAPE_SEGMENTS};
        for (size_t i = 0; ring < SHAPE_RINGS && i < 6; i++) {
            *index++ = quad[i];
        }
    }
    for (size_t t = 0; t < 2; t++) {
        result->targets[t] = (mien_target){
            .name = t == 0 ? "cube" : "star",
            .whole_shape = true,
            .positions = {.data = result->positions[t + 1], .count = SHAPE_VERTICES},
            .normals = {.data = result->normals[t + 1], .count = SHAPE_VERTICES},
        };
    }
    result->desc = (mien_mesh_desc){
        .positions = {.data = result->positions[0], .count = SHAPE_VERTICES},
        .normals = {.data = result->normals[0], .count = SHAPE_VERTICES},
        .targets = result->targets,
        .target_count = 2,
    };
}
