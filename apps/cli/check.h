/* The parts of `mien check`. */
#ifndef MIEN_APPS_CLI_CHECK_H
#define MIEN_APPS_CLI_CHECK_H

#include "common/report.h"
#include "mien/io.h"
#include "mien/take.h"

/* In the order in which they are printed. */
typedef enum finding_kind {
    FINDING_TAKE_UNBOUND,
    FINDING_SAME_NAME,
    FINDING_SIMILAR_NAME,
    FINDING_EMPTY,
    FINDING_DUPLICATE,
    FINDING_TEAR,
    FINDING_STRAY_DELTA,
    FINDING_STRAY_BASE,
    FINDING_NO_NORMALS,
    FINDING_AMBIGUOUS_COLUMN,
    FINDING_UNMATCHED_COLUMN,
    FINDING_DEAD_COLUMN,
    FINDING_CUT,
    FINDING_UNDRIVEN,
    FINDING_UNNAMED,
    FINDING_KIND_COUNT
} finding_kind;

typedef struct finding {
    finding_kind kind;
    char *name;   /* of a target, mesh or column */
    char *detail; /* a phrase, or "" */
} finding;

/* Targets of one name in different groups move as one, so they are judged as one shape. */
typedef struct shape {
    const char *name;
    uint32_t group, target; /* its first */
    bool repeats_name;      /* an earlier target of its group has the same */
    bool changes;           /* any attribute, beyond rounding */
    bool has_normals, needs_normals;
    uint64_t hash, normal_hash;
} shape;

enum { ARKIT_COUNT = 52 };
extern const char *const arkit_names[ARKIT_COUNT];

typedef struct inspection {
    const char *path;
    const mien_model_desc *desc; /* the source's */
    const mien_model *model;
    bool in_metres;
    mien_error *error;

    double *group_scales; /* from each group's own units to the world's */
    double *group_sizes;  /* the diagonal of each group's box, in its own units */
    size_t *first_slots;  /* slots number the targets of all groups; one more at the end */
    uint32_t *slot_shapes;
    shape *shapes;
    size_t shape_count;

    finding *findings;
    size_t finding_count, finding_capacity;
    bool arkit[ARKIT_COUNT];
    size_t dense_bytes, packed_bytes;
    double worst_error; /* in the world's units */
} inspection;

bool add_finding(inspection *all, finding_kind kind, const char *name, const char *format, ...)
    REPORT_PRINTF(4, 5);

/* Text that lasts to the end of the expression that makes it. */
typedef struct label {
    char text[256];
} label;

/* A target's name, or its place if it has none. */
label target_label(const inspection *all, size_t group, size_t target);
label group_label(const inspection *all, size_t group);

/* "1.2 mm", or "0.4 units" for an OBJ with no scale. */
label length_label(const inspection *all, double length);

static inline uint32_t delta_vertex(mien_deltas deltas, size_t i) {
    return deltas.vertices ? ((const uint32_t *)deltas.vertices)[i] : (uint32_t)i;
}

/* Names, and empty and duplicate targets. It fills in the shapes. */
bool check_shapes(inspection *all);

/* It computes the missing normal deltas in `source`, to see which matter, so it comes last. */
bool check_normals(inspection *all, mien_source *source);

/* Torn seams and stray vertices. It fills in the groups' sizes. */
bool check_surfaces(inspection *all);

bool check_arkit(inspection *all);
bool check_take(inspection *all, const mien_take *take);

void print_inspection(const inspection *all);
void print_inspection_json(const inspection *all);
bool has_errors(const inspection *all);

#endif
