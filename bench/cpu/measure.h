/* Timing methods side by side. */
#ifndef MIEN_BENCH_MEASURE_H
#define MIEN_BENCH_MEASURE_H

#include "methods.h"
#include "report.h"

typedef struct bench_run {
    report results;
    bool quick; /* one sample of each, to check the methods */
} bench_run;

/* Checks each method, then times them in turns, so that noise falls on all alike. `cold` empties
 * the caches before every call. */
void measure(bench_run *run, const char *name, const workload *work, const method *methods,
             size_t count, bool cold);

/* One player update with the first clip on two layers, if the model has a clip. */
void measure_player(bench_run *run, const char *name, const mien_model *model);

/* Reports the sizes of a model's deltas, packed and as dense floats. */
void report_sizes(report *results, const char *prefix, const mien_model *model);

#endif
