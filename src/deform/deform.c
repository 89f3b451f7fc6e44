/* The public ways to deform. */
#include "base/checked.h"
#include "base/error.h"
#include "deform/crowd.h"
#include "deform/job.h"
#include "deform/single.h"

static size_t job_vertex_count(const mien_job *job) {
    return job && job->mesh ? job->mesh->header->vertex_count : 0;
}

bool mien_deform(const mien_job *job, mien_error *error) {
    return mien_deform_range(job, 0, job_vertex_count(job), error);
}

bool mien_deform_range(const mien_job *job, size_t first, size_t count, mien_error *error) {
    if (!mien_check_job(job, mien_size_add(first, count), error)) {
        return false;
    }
    mien_plan plan = mien_plan_job(job, first, first + count);
    mien_run_plan(job, &plan);
    return true;
}

bool mien_deform_batch(const mien_job *jobs, size_t job_count, mien_error *error) {
    if (job_count > 0 && !jobs) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "the batch has a count but no jobs");
    }
    for (size_t i = 0; i < job_count; i++) {
        if (!mien_check_job(&jobs[i], job_vertex_count(&jobs[i]), error)) {
            return MIEN_FAIL_IN(error, "job %zu", i);
        }
    }
    mien_run_batch(jobs, job_count);
    return true;
}

bool mien_deform_vertex(const mien_job *job, size_t vertex, mien_vertex *result,
                        mien_error *error) {
    if (!mien_check_pose(job, error)) {
        return false;
    }
    mien_job pose = *job;
    for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        mien_job_set_output(&pose, attribute, (mien_output){.data = NULL});
    }
    if (!mien_check_job(&pose, mien_size_add(vertex, 1), error)) {
        return false;
    }
    *result = (mien_vertex){.position = {0}};
    void *members[] = {result->position, result->normal, result->tangent, result->texcoord,
                       result->color};
    mien_plan plan = mien_plan_job(&pose, vertex, vertex + 1);
    plan.origin = vertex;
    for (size_t attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        plan.sinks[attribute].data = job->mesh->base[attribute] ? members[attribute] : NULL;
    }
    mien_run_plan(&pose, &plan);
    return true;
}
