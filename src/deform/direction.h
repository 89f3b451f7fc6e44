/* The slow and careful way to finish normals and tangents, for the few blocks where floats cannot.
 */
#ifndef MIEN_SRC_DEFORM_DIRECTION_H
#define MIEN_SRC_DEFORM_DIRECTION_H

#include "deform/kernel.h"

/* Writes one block's directions as triples of length 1. Where the pose leaves no direction, it
 * tries the base turned by the matrix, then the base as it is, then +z for a normal and +x for a
 * tangent. `sums` are the block's own. */
void mien_mend_directions(const mien_plan *plan, mien_attribute attribute, size_t block,
                          const float *sums, unsigned char *triples);

#endif
