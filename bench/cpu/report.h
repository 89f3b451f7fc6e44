/* The results, as a table or as JSON. */
#ifndef MIEN_BENCH_REPORT_H
#define MIEN_BENCH_REPORT_H

#include <stdbool.h>
#include <stddef.h>

/* A time for one instance, or, with no method, another figure. All the text is our own. */
typedef struct report_row {
    char workload[48], method[32];
    double value;
} report_row;

typedef struct report {
    report_row rows[256];
    size_t count;
} report;

void report_time(report *results, const char *work, const char *how, double microseconds);

/* Its key is `prefix` and `name` joined; `name` ends in the unit. */
void report_figure(report *results, const char *prefix, const char *name, double value);

void print_report(const report *results, bool json);

#endif
