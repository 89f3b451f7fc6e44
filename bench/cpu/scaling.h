/* How time and memory grow, on models made by repeating a real mesh's vertices, targets and keys.
 */
#ifndef MIEN_BENCH_SCALING_H
#define MIEN_BENCH_SCALING_H

#include "measure.h"

/* Repeats the model's largest part that has targets. */
void measure_scaling(bench_run *run, const subject *model);

#endif
