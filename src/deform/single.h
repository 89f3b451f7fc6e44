/* Deforming one instance, a tile at a time. */
#ifndef MIEN_SRC_DEFORM_SINGLE_H
#define MIEN_SRC_DEFORM_SINGLE_H

#include "deform/kernel.h"

/* `job` is checked, and the plan is its own. */
void mien_run_plan(const mien_job *job, const mien_plan *plan);

/* Whether it writes tightly packed positions and nothing else, with no matrices. */
bool mien_plan_is_plain(const mien_plan *plan);

#endif
