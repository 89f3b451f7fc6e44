/* The texture-array layout that many existing shaders read. Texels are RGBA32F, with A at 0. Layers
 * 3t, 3t + 1 and 3t + 2 hold target t's position, normal and tangent deltas, and vertex v is at
 * (v mod width, v div width). mien/gl.h and mien/d3d11.h make the texture. */
#ifndef MIEN_LAYERS_H
#define MIEN_LAYERS_H

#include "mien/deform.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mien_layers_size {
    size_t width, height, layers;
} mien_layers_size;

/* Packs a job's weights four to a vec4: weight t is component t mod 4 of vector t div 4. It writes
 * all `vector_count` vectors, which must have room for the mesh's targets; the rest is 0. */
MIEN_API bool mien_layers_pack_weights(const mien_job *job, float *vectors, size_t vector_count,
                                       mien_error *error);

#ifdef __cplusplus
}
#endif
#endif
