/* Poses in the layout of words.h. */
#ifndef MIEN_SRC_GPU_RASTER_POSES_H
#define MIEN_SRC_GPU_RASTER_POSES_H

#include "base/arena.h"
#include "mien/deform.h"

typedef union mien_raster_texel {
    float floats[4];
    uint32_t words[4];
} mien_raster_texel;

/* What is needed to write one mesh's poses. */
typedef struct mien_raster_poser {
    const mien_mesh *mesh;
    size_t target_count, joint_count;
    const mien_raster_texel *steps; /* laid out as an instance's factors */
    size_t factor_texels, instance_texels;
    size_t texel_limit; /* the device's */
} mien_raster_poser;

bool mien_raster_make_poser(const mien_mesh *mesh, size_t texel_limit, mien_arena *arena,
                            mien_raster_poser *poser, mien_error *error);

/* A job at the mesh's default weights. */
mien_job mien_raster_default_job(const mien_mesh *mesh);

/* Checks the jobs, and gives the texels that they take. */
bool mien_raster_measure_poses(const mien_raster_poser *poser, const mien_job *jobs,
                               size_t job_count, size_t *texel_count, mien_error *error);

/* It never reads `texels`, so they may be mapped memory. */
void mien_raster_write_poses(const mien_raster_poser *poser, const mien_job *jobs, size_t job_count,
                             mien_raster_texel *texels);

#endif
