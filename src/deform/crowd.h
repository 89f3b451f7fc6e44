/* Deforming many instances, with each block decoded once for several of them. */
#ifndef MIEN_SRC_DEFORM_CROWD_H
#define MIEN_SRC_DEFORM_CROWD_H

#include "mien/deform.h"

/* The jobs are checked. */
void mien_run_batch(const mien_job *jobs, size_t job_count);

#endif
