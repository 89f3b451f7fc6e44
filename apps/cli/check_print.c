/* What `mien check` found, for people and as JSON. */
#include "cli/check.h"
#include "common/print.h"

#include <stdio.h>

enum { LINE_COLUMNS = 80, MOST_NAMES = 12, MOST_DETAILS = 5 };

typedef enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } severity;
static const char *const severity_names[] = {"error", "warning", "note"};

static const struct {
    const char *key;
    severity severity;
    const char *one, *many; /* after the count */
    const char *advice;
} kinds[FINDING_KIND_COUNT] = {
    [FINDING_TAKE_UNBOUND] = {"take_drives_nothing", SEVERITY_ERROR, "take drives nothing",
                              "takes drive nothing",
                              "Give its columns channels under \"names\" in a --rig file."},
    [FINDING_SAME_NAME] = {"colliding_name", SEVERITY_WARNING, "target repeats a name in its mesh",
                           "targets repeat a name in their mesh",
                           "mien sets all that have the name; other engines reach only one."},
    [FINDING_SIMILAR_NAME] = {"similar_name", SEVERITY_WARNING,
                              "name collides but for letter case or separators",
                              "names collide but for letter case or separators",
                              "A take, or an engine that ignores case, cannot tell them apart."},
    [FINDING_EMPTY] = {"empty", SEVERITY_WARNING, "target is empty", "targets are empty",
                       "Export again if that is not meant; otherwise use convert --drop NAME."},
    [FINDING_DUPLICATE] = {"duplicate", SEVERITY_WARNING, "target duplicates another",
                           "targets duplicate others", "Both at once move the mesh twice as far."},
    [FINDING_TEAR] = {"torn_seam", SEVERITY_WARNING, "target tears a seam open",
                      "targets tear seams open",
                      "One copy of a vertex moves and another stays, which shows as a crack."},
    [FINDING_STRAY_DELTA] = {"stray_delta", SEVERITY_WARNING, "target flings stray vertices",
                             "targets fling stray vertices",
                             "They shoot far from their neighbours, which shows as a spike."},
    [FINDING_STRAY_BASE] =
        {"stray_vertex", SEVERITY_WARNING, "mesh has stray vertices", "meshes have stray vertices",
         "They lie far from the rest, which widens the bounds and the tolerance."},
    [FINDING_NO_NORMALS] = {"no_normals", SEVERITY_WARNING, "target has no normal deltas",
                            "targets have no normal deltas",
                            "Shading stays that of the base; convert --normals missing adds them."},
    [FINDING_AMBIGUOUS_COLUMN] =
        {"ambiguous_column", SEVERITY_WARNING, "column of the take is ambiguous",
         "columns of the take are ambiguous",
         "They drive nothing; give them channels under \"names\" in a --rig file."},
    [FINDING_UNMATCHED_COLUMN] =
        {"unmatched_column", SEVERITY_WARNING, "column of the take is unmatched",
         "columns of the take are unmatched",
         "The model has no such name; map it under \"names\" in a --rig file."},
    [FINDING_DEAD_COLUMN] = {"dead_column", SEVERITY_WARNING, "column of the take is dead",
                             "columns of the take are dead",
                             "The value never changes: the capture may not track it."},
    [FINDING_CUT] = {"opened_seam", SEVERITY_NOTE, "target moves both sides of a seam apart",
                     "targets move both sides of a seam apart",
                     "Right for lips and eyelids; anywhere else it is a tear."},
    [FINDING_UNDRIVEN] = {"undriven", SEVERITY_NOTE, "target has no column in the take",
                          "targets have no column in the take", NULL},
    [FINDING_UNNAMED] = {"unnamed", SEVERITY_NOTE,
                         "target has no name, so only its index reaches it",
                         "targets have no names, so only their indices reach them", NULL},
};

static size_t count_findings(const inspection *all, finding_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < all->finding_count; i++) {
        count += all->findings[i].kind == kind;
    }
    return count;
}

bool has_errors(const inspection *all) {
    for (size_t i = 0; i < all->finding_count; i++) {
        if (kinds[all->findings[i].kind].severity == SEVERITY_ERROR) {
            return true;
        }
    }
    return false;
}

/* Adds to an indented list that wraps. `*column` starts at 0. */
static void print_item(const char *text, size_t *column) {
    size_t width = text_columns(text);
    bool wraps = *column + width + 3 > LINE_COLUMNS;
    printf("%s", *column == 0 ? "  " : wraps ? ",\n  " : ", ");
    print_text(text, 0);
    *column = (wraps ? 0 : *column) + 2 + width;
}

static void print_kind(const inspection *all, finding_kind kind, size_t count) {
    printf("%s: %s %s\n", severity_names[kinds[kind].severity], format_count(count).text,
           count == 1 ? kinds[kind].one : kinds[kind].many);
    size_t shown = 0;
    size_t column = 0;
    for (size_t i = 0; kind != FINDING_UNNAMED && i < all->finding_count; i++) {
        const finding *own = &all->findings[i];
        bool detailed = *own->detail && kinds[kind].severity != SEVERITY_NOTE;
        size_t most = detailed ? MOST_DETAILS : MOST_NAMES;
        if (own->kind != kind || (shown >= most && count > most + 1)) {
            continue;
        }
        shown++;
        print_item(own->name, &column);
        if (detailed) {
            printf(": ");
            print_text(own->detail, 0);
            printf("\n");
            column = 0;
        }
    }
    if (shown > 0 && shown < count) {
        label rest;
        (void)snprintf(rest.text, sizeof rest.text, "and %s more (--json lists all)",
                       format_count(count - shown).text);
        print_item(rest.text, &column);
    }
    printf("%s", column ? "\n" : "");
    if (kinds[kind].advice) {
        printf("  -> %s\n", kinds[kind].advice);
    }
    printf("\n");
}

/* It lists the shorter of those present and those missing. */
static void print_arkit(const inspection *all) {
    size_t present = 0;
    for (size_t i = 0; i < ARKIT_COUNT; i++) {
        present += all->arkit[i];
    }
    if (present == 0 || present == ARKIT_COUNT) {
        printf("ARKit: %s 52 shapes are present.\n", present ? "all" : "none of the");
        return;
    }
    bool lists_present = 2 * present < ARKIT_COUNT;
    printf("ARKit: %zu of the 52 shapes %s present. %s:\n", present, present == 1 ? "is" : "are",
           lists_present ? "All are missing but" : "Missing");
    size_t column = 0;
    for (size_t i = 0; i < ARKIT_COUNT; i++) {
        if (all->arkit[i] == lists_present) {
            print_item(arkit_names[i], &column);
        }
    }
    printf("\n");
}

void print_inspection(const inspection *all) {
    print_text(all->path, 0);
    printf(": %s target%s%s\n\n", format_count(all->shape_count).text,
           all->shape_count == 1 ? "" : "s", all->finding_count ? "" : ", and nothing is wrong");
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        size_t count = count_findings(all, kind);
        if (count > 0) {
            print_kind(all, kind, count);
        }
    }
    print_arkit(all);
    printf("Memory of the targets: %s as plain floats, %s packed.\n",
           format_size(all->dense_bytes).text, format_size(all->packed_bytes).text);
    printf("Worst error of a packed target: %s.\n", length_label(all, all->worst_error).text);
}

static void print_arkit_json(const inspection *all, bool present) {
    const char *separator = "";
    for (size_t i = 0; i < ARKIT_COUNT; i++) {
        if (all->arkit[i] == present) {
            printf("%s\"%s\"", separator, arkit_names[i]);
            separator = ", ";
        }
    }
}

void print_inspection_json(const inspection *all) {
    printf("{\"findings\": [");
    for (size_t i = 0; i < all->finding_count; i++) {
        const finding *own = &all->findings[i];
        printf("%s\n  {\"severity\": \"%s\", \"kind\": \"%s\", \"name\": ", i ? "," : "",
               severity_names[kinds[own->kind].severity], kinds[own->kind].key);
        print_json_string(own->name);
        printf(", \"detail\": ");
        print_json_string(own->detail);
        printf("}");
    }
    printf("],\n \"arkit\": {\"present\": [");
    print_arkit_json(all, true);
    printf("],\n           \"missing\": [");
    print_arkit_json(all, false);
    printf("]},\n \"targets\": %zu, \"dense_bytes\": %zu, \"packed_bytes\": %zu, \"worst_error\": "
           "%.9g, \"unit\": \"%s\"}\n",
           all->shape_count, all->dense_bytes, all->packed_bytes,
           all->worst_error * (all->in_metres ? 1000 : 1), all->in_metres ? "mm" : "units");
}
