#include "report.h"

#include "methods.h"

#include <stdio.h>
#include <string.h>

static void add_row(report *results, const char *prefix, const char *name, const char *how,
                    double value) {
    if (results->count == sizeof results->rows / sizeof results->rows[0]) {
        stop("there are too many results");
    }
    report_row *row = &results->rows[results->count++];
    (void)snprintf(row->workload, sizeof row->workload, "%s%s", prefix, name);
    (void)snprintf(row->method, sizeof row->method, "%s", how);
    row->value = value;
}

void report_time(report *results, const char *work, const char *how, double microseconds) {
    add_row(results, "", work, how, microseconds);
}

void report_figure(report *results, const char *prefix, const char *name, double value) {
    add_row(results, prefix, name, "", value);
}

static bool is_ours(const report_row *row) {
    return strncmp(row->method, "mien", 4) == 0;
}

/* 0 if the row's workload has no baseline. */
static double fastest_baseline(const report *results, const report_row *row) {
    double fastest = 0;
    for (const report_row *other = results->rows; other < results->rows + results->count; other++) {
        if (strcmp(other->workload, row->workload) == 0 && !is_ours(other) &&
            strcmp(other->method, "floor") != 0 && (fastest == 0 || other->value < fastest)) {
            fastest = other->value;
        }
    }
    return fastest;
}

static void print_table(const report *results) {
    printf("kernel %s, OpenBLAS core %s; the median time for one instance\n",
           mien_kernel_name(mien_kernel_best()), blas_core_name());
    const char *previous = "";
    for (const report_row *row = results->rows; row < results->rows + results->count; row++) {
        if (!*row->method) {
            printf("%s%-44s %12.9g\n", *previous || row == results->rows ? "\n" : "", row->workload,
                   row->value);
            previous = "";
            continue;
        }
        bool first = strcmp(row->workload, previous) != 0;
        printf("%s%-22s %-21s %9.2f us", first ? "\n" : "", first ? row->workload : "", row->method,
               row->value);
        double fastest = fastest_baseline(results, row);
        if (is_ours(row) && fastest > 0) {
            printf("  %5.2f x the fastest baseline", fastest / row->value);
        }
        printf("\n");
        previous = row->workload;
    }
}

static void print_json(const report *results) {
    printf("{\"kernel\": \"%s\", \"openblas_core\": \"%s\",\n",
           mien_kernel_name(mien_kernel_best()), blas_core_name());
    for (const report_row *row = results->rows; row < results->rows + results->count; row++) {
        if (!*row->method) {
            printf(" \"%s\": %.9g,\n", row->workload, row->value);
        }
    }
    printf(" \"rows\": [");
    const char *separator = "";
    for (const report_row *row = results->rows; row < results->rows + results->count; row++) {
        if (*row->method) {
            printf("%s\n  {\"workload\": \"%s\", \"method\": \"%s\", \"microseconds\": %.3f}",
                   separator, row->workload, row->method, row->value);
            separator = ",";
        }
    }
    printf("]}\n");
}

void print_report(const report *results, bool json) {
    (json ? print_json : print_table)(results);
}
