#include "gpu/raster/poses.h"

#include "base/checked.h"
#include "base/error.h"
#include "base/matrix.h"

static bool colors_move(const mien_mesh *mesh, size_t target_count) {
    for (size_t target = 0; target < target_count; target++) {
        if (mien_mesh_target(mesh, target).deltas[MIEN_COLORS].moved) {
            return true;
        }
    }
    return false;
}

bool mien_raster_make_poser(const mien_mesh *mesh, size_t texel_limit, mien_arena *arena,
                            mien_raster_poser *poser, mien_error *error) {
    mien_mesh_info info = mien_mesh_describe(mesh);
    bool with_colors = colors_move(mesh, info.target_count);
    size_t factor_texels = info.target_count * (with_colors ? 2 : 1);
    mien_raster_texel *steps = mien_arena_allocate(arena, factor_texels, sizeof *steps, error);
    if (!steps) {
        return false;
    }
    for (size_t target = 0; target < info.target_count; target++) {
        mien_target_info kept = mien_mesh_target(mesh, target);
        for (size_t attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
            if (kept.deltas[attribute].moved) {
                steps[attribute / 4 * info.target_count + target].floats[attribute % 4] =
                    kept.deltas[attribute].step;
            }
        }
    }
    *poser = (mien_raster_poser){
        .mesh = mesh,
        .target_count = info.target_count,
        .joint_count = info.joint_count,
        .steps = steps,
        .factor_texels = factor_texels,
        .instance_texels = 1 + factor_texels + 3 * mien_size_max(info.joint_count, 1),
        .texel_limit = texel_limit,
    };
    return true;
}

mien_job mien_raster_default_job(const mien_mesh *mesh) {
    mien_mesh_info info = mien_mesh_describe(mesh);
    return (mien_job){
        .mesh = mesh, .weights = info.default_weights, .weight_count = info.target_count};
}

bool mien_raster_measure_poses(const mien_raster_poser *poser, const mien_job *jobs,
                               size_t job_count, size_t *texel_count, mien_error *error) {
    size_t most = (poser->texel_limit - 1) / poser->instance_texels;
    if (job_count > most) {
        return MIEN_FAIL(error, MIEN_ERROR_LIMIT,
                         "%zu instances are over the device's limit of %zu for this mesh",
                         job_count, most);
    }
    if (!jobs && job_count) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "the jobs are NULL");
    }
    for (size_t i = 0; i < job_count; i++) {
        if (jobs[i].mesh != poser->mesh) {
            return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT,
                             "job %zu is not of the mesh that was uploaded", i);
        }
        if (!mien_check_pose(&jobs[i], error)) {
            return MIEN_FAIL_IN(error, "job %zu", i);
        }
    }
    *texel_count = 1 + job_count * poser->instance_texels;
    return true;
}

static void write_matrix(const float *matrix, mien_raster_texel *rows) {
    for (size_t row = 0; row < 3; row++) {
        rows[row] = (mien_raster_texel){
            .floats = {matrix[row], matrix[4 + row], matrix[8 + row], matrix[12 + row]}};
    }
}

static void write_instance(const mien_raster_poser *poser, const mien_job *job,
                           mien_raster_texel *texels) {
    bool skinned = job->joints && poser->joint_count;
    *texels++ = (mien_raster_texel){.words = {skinned}};
    for (size_t i = 0; i < poser->factor_texels; i++) {
        size_t target = i < poser->target_count ? i : i - poser->target_count;
        float weight = target < job->weight_count ? job->weights[target] : 0;
        const float *step = poser->steps[i].floats;
        *texels++ = (mien_raster_texel){
            .floats = {weight * step[0], weight * step[1], weight * step[2], weight * step[3]}};
    }
    if (!skinned) {
        write_matrix(mien_matrix_or_identity(job->transform), texels);
        return;
    }
    for (size_t joint = 0; joint < poser->joint_count; joint++) {
        write_matrix(job->joints + 16 * joint, texels + 3 * joint);
    }
}

void mien_raster_write_poses(const mien_raster_poser *poser, const mien_job *jobs, size_t job_count,
                             mien_raster_texel *texels) {
    texels[0] = (mien_raster_texel){.words = {(uint32_t)poser->instance_texels,
                                              (uint32_t)(1 + poser->target_count),
                                              (uint32_t)(1 + poser->factor_texels)}};
    for (size_t i = 0; i < job_count; i++) {
        write_instance(poser, &jobs[i], texels + 1 + i * poser->instance_texels);
    }
}
