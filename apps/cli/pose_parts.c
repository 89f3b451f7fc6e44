#include "cli/pose_parts.h"

#include "common/report.h"
#include "mien/normals.h"

#include <math.h>
#include <stdlib.h>

const mien_primitive *part_primitive(const posed_parts *posed, const posed_part *part) {
    const mien_model_desc *desc = mien_model_describe(posed->model);
    return &desc->groups[desc->nodes[part->part.node].group].primitives[part->part.primitive];
}

static bool gather_jobs(posed_parts *posed, const mien_instance *instance, mien_error *error) {
    const mien_part *parts = mien_model_parts(posed->model, &posed->part_count);
    size_t mesh_count = mien_model_describe(posed->model)->mesh_count;
    posed->parts = allocate_zeroed(posed->part_count, sizeof *posed->parts, error);
    posed->jobs = allocate_zeroed(posed->part_count, sizeof *posed->jobs, error);
    /* For each mesh, the last part that used it, plus 1. */
    size_t *last_use = allocate_zeroed(mesh_count, sizeof *last_use, error);
    bool ok = posed->parts && posed->jobs && last_use;
    for (size_t i = 0; ok && i < posed->part_count; i++) {
        posed_part *part = &posed->parts[i];
        size_t last = last_use[parts[i].mesh];
        if (last > 0 && parts[last - 1].node == parts[i].node) {
            *part = posed->parts[last - 1];
        } else {
            part->job = posed->job_count++;
            posed->jobs[part->job] = mien_instance_job(instance, i);
            ok = mien_pose_bounds(&posed->jobs[part->job], &part->bounds, error);
        }
        part->part = parts[i];
        last_use[parts[i].mesh] = i + 1;
    }
    free(last_use);
    return ok;
}

/* Returns the floats that the outputs take. With no `values` yet, it only counts. */
static uint64_t place_outputs(const posed_parts *posed) {
    uint64_t used = 0;
    for (mien_job *job = posed->jobs; job < posed->jobs + posed->job_count; job++) {
        mien_mesh_info info = mien_mesh_describe(job->mesh);
        for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
            if (info.has[attribute] && posed->values) {
                mien_job_set_output(job, attribute,
                                    (mien_output){posed->values + used, info.vertex_count, 0});
            }
            used += info.has[attribute] ? info.vertex_count * mien_attribute_width(attribute) : 0;
        }
    }
    return used;
}

static bool allocate_outputs(posed_parts *posed, const mien_host *host, mien_error *error) {
    uint64_t limit = host->limits.memory ? host->limits.memory : UINT32_MAX;
    uint64_t count = place_outputs(posed);
    if (count > limit / sizeof(float)) {
        return FAIL(error, MIEN_ERROR_LIMIT,
                    "the posed vertices need %.0f MiB, which is over the limit of --max-memory",
                    ceil((double)count * sizeof(float) / (1 << 20)));
    }
    posed->values = allocate_zeroed((size_t)count, sizeof(float), error);
    return posed->values != NULL;
}

/* `parts` starts at a node's first part. */
static bool recompute_node(const posed_parts *posed, const posed_part *parts, uint32_t group,
                           const mien_host *host, mien_error *error) {
    size_t count = mien_model_describe(posed->model)->groups[group].primitive_count;
    mien_job *jobs = allocate_zeroed(count, sizeof *jobs, error);
    for (size_t i = 0; jobs && i < count; i++) {
        jobs[i] = posed->jobs[parts[i].job];
    }
    mien_normals *normals =
        jobs ? mien_normals_create_for_group(posed->model, group, host, error) : NULL;
    bool ok = normals && mien_normals_deform(normals, jobs, count, error);
    mien_normals_destroy(normals);
    free(jobs);
    return ok;
}

static bool deform_recomputing(const posed_parts *posed, const mien_host *host, mien_error *error) {
    const mien_node *nodes = mien_model_describe(posed->model)->nodes;
    for (const posed_part *each = posed->parts; each < posed->parts + posed->part_count; each++) {
        if (each->part.primitive == 0 &&
            !recompute_node(posed, each, nodes[each->part.node].group, host, error)) {
            return false;
        }
    }
    return true;
}

static bool all_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            return false;
        }
    }
    return true;
}

bool deform_parts(posed_parts *posed, const mien_model *model, const mien_instance *instance,
                  backend_deform *backend, const mien_host *host, mien_error *error) {
    *posed = (posed_parts){.model = model};
    if (!gather_jobs(posed, instance, error) || !allocate_outputs(posed, host, error)) {
        return false;
    }
    size_t count = (size_t)place_outputs(posed);
    if (backend ? !backend(posed->jobs, posed->job_count, error)
                : !deform_recomputing(posed, host, error)) {
        return false;
    }
    bool finite = all_finite(posed->values, count);
    for (size_t i = 0; i < posed->part_count; i++) {
        const mien_box *bounds = &posed->parts[i].bounds;
        finite = finite && all_finite(bounds->min, 3) && all_finite(bounds->max, 3);
    }
    return finite || FAIL(error, MIEN_ERROR_ARGUMENT,
                          "the pose is not finite: its weights or transforms move vertices "
                          "further than a float can hold");
}

void free_parts(posed_parts *posed) {
    free(posed->parts);
    free(posed->jobs);
    free(posed->values);
}
