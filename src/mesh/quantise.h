/* Rounding deltas to whole steps, within the tolerance. */
#ifndef MIEN_SRC_MESH_QUANTISE_H
#define MIEN_SRC_MESH_QUANTISE_H

#include "mesh/stage.h"

/* The error allowed in a target whose largest component is `largest`. `asked` may be NULL. */
double mien_delta_tolerance(mien_attribute attribute, const float *asked, const mien_box *bounds,
                            float largest);

/* Rounds the staged deltas in place, to multiples of the summary's step, unless they must stay
 * exact. Fills in all of the summary but its runs and rows. */
mien_summary mien_quantise(mien_stage *stage, double tolerance);

#endif
