#include "deform/crowd.h"
#include "deform/job.h"
#include "deform/single.h"

void mien_run_batch(const mien_job *jobs, size_t job_count) {
    for (size_t i = 0; i < job_count; i++) {
        mien_plan plan = mien_plan_job(&jobs[i], 0, jobs[i].mesh->header->vertex_count);
        mien_run_plan(&jobs[i], &plan);
    }
}
