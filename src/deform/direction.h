/* The slow and careful way to finish a normal or tangent, for the few that floats cannot. */
#ifndef MIEN_SRC_DEFORM_DIRECTION_H
#define MIEN_SRC_DEFORM_DIRECTION_H

#include "mien/mesh.h"

/* Turns `morphed` by the matrix's 9 floats, in columns, and scales it to length 1. If no direction
 * is left, it tries `base` turned, then `base` as it is, then an axis. */
void mien_finish_direction(mien_attribute attribute, const float *matrix, const float *morphed,
                           const float *base, float *result);

#endif
