/* Checking a job and working out what it asks for. */
#ifndef MIEN_SRC_DEFORM_JOB_H
#define MIEN_SRC_DEFORM_JOB_H

#include "deform/kernel.h"

/* The pose, the kernel, and outputs that hold the vertices before `end`. */
bool mien_check_job(const mien_job *job, size_t end, mien_error *error);

/* These take a checked job. */
mien_plan mien_plan_job(const mien_job *job, size_t first, size_t end);
void mien_find_active(const mien_job *job, mien_active *active);

/* The weights that have a target. */
static inline size_t mien_used_weights(const mien_job *job) {
    size_t targets = job->mesh->header->target_count;
    return job->weight_count < targets ? job->weight_count : targets;
}

static inline bool mien_job_is_skinned(const mien_job *job) {
    return job->joints && job->mesh->skin_starts;
}

/* Whether the plan writes an attribute that targets move in this field. */
static inline bool mien_plan_morphs(const mien_plan *plan, size_t field) {
    return plan->sinks[mien_field_attribute(field)].data && plan->mesh->fields[field].index;
}

#endif
