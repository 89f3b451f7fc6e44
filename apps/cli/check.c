/* mien check: what would otherwise go wrong in silence. */
#include "cli/check.h"
#include "cli/commands.h"
#include "cli/convert.h"
#include "common/open.h"
#include "mien/instance.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool add_finding(inspection *all, finding_kind kind, const char *name, const char *format, ...) {
    if (all->finding_count == all->finding_capacity) {
        size_t capacity = 2 * all->finding_capacity + 16;
        finding *more = realloc(all->findings, capacity * sizeof *more);
        if (!more) {
            return FAIL(all->error, MIEN_ERROR_MEMORY, "out of memory");
        }
        all->findings = more;
        all->finding_capacity = capacity;
    }
    label detail;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(detail.text, sizeof detail.text, format, values);
    va_end(values);
    size_t name_size = strlen(name) + 1;
    size_t detail_size = strlen(detail.text) + 1;
    char *texts = allocate_zeroed(name_size + detail_size, 1, all->error);
    if (texts) {
        all->findings[all->finding_count++] =
            (finding){kind, memcpy(texts, name, name_size),
                      memcpy(texts + name_size, detail.text, detail_size)};
    }
    return texts;
}

label group_label(const inspection *all, size_t group) {
    const char *name = all->desc->groups[group].name;
    label made;
    if (name && *name) {
        (void)snprintf(made.text, sizeof made.text, "%s", name);
    } else {
        (void)snprintf(made.text, sizeof made.text, "mesh %zu", group);
    }
    return made;
}

label target_label(const inspection *all, size_t group, size_t target) {
    const char *const *names = all->desc->groups[group].target_names;
    label made;
    if (names && names[target] && *names[target]) {
        (void)snprintf(made.text, sizeof made.text, "%s", names[target]);
    } else {
        (void)snprintf(made.text, sizeof made.text, "#%zu of %.200s", target,
                       group_label(all, group).text);
    }
    return made;
}

label length_label(const inspection *all, double length) {
    bool small = all->in_metres && length < 0.9995;
    label made;
    (void)snprintf(made.text, sizeof made.text, "%.3g %s", small ? 1000 * length : length,
                   small            ? "mm"
                   : all->in_metres ? "m"
                                    : "units");
    return made;
}

static double largest_stretch(const float *matrices, size_t count) {
    double largest = 0;
    for (size_t column = 0; column < 4 * count; column++) {
        const float *axis = matrices + 4 * column;
        largest =
            column % 4 == 3 ? largest : fmax(largest, hypotf(axis[0], hypotf(axis[1], axis[2])));
    }
    return largest;
}

/* A quantised or centimetre mesh gets its size from its node or its joints. */
static bool find_scales(inspection *all) {
    mien_instance *instance = mien_instance_create(all->model, all->desc->host, all->error);
    size_t count = 0;
    const mien_part *parts = mien_model_parts(all->model, &count);
    for (size_t i = 0; instance && i < count; i++) {
        mien_job job = mien_instance_job(instance, i);
        double *scale = &all->group_scales[all->desc->nodes[parts[i].node].group];
        *scale = fmax(*scale, job.joints      ? largest_stretch(job.joints, job.joint_count)
                              : job.transform ? largest_stretch(job.transform, 1)
                                              : 1);
    }
    for (size_t g = 0; g < all->desc->group_count; g++) {
        all->group_scales[g] = all->group_scales[g] > 0 ? all->group_scales[g] : 1;
    }
    bool made = instance;
    mien_instance_destroy(instance);
    return made;
}

static size_t dense_bytes(const mien_mesh_desc *mesh) {
    size_t floats = 0;
    for (size_t t = 0; t < mesh->target_count; t++) {
        for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
            floats += mien_target_deltas(&mesh->targets[t], attribute).data
                          ? mien_delta_width(attribute)
                          : 0;
        }
    }
    return floats * mesh->positions.count * sizeof(float);
}

static void measure_packing(inspection *all) {
    const mien_model_desc *desc = all->desc;
    for (size_t m = 0; m < desc->mesh_count; m++) {
        all->dense_bytes += dense_bytes(&desc->meshes[m]);
        all->packed_bytes += mien_mesh_describe(mien_model_mesh(all->model, m)).delta_bytes;
    }
    for (size_t g = 0; g < desc->group_count; g++) {
        for (size_t p = 0; p < desc->groups[g].primitive_count; p++) {
            const mien_mesh *mesh = mien_model_mesh(all->model, desc->groups[g].primitives[p].mesh);
            for (size_t t = 0; t < desc->groups[g].target_count; t++) {
                double error = mien_mesh_target(mesh, t).deltas[MIEN_POSITIONS].error;
                all->worst_error = fmax(all->worst_error, error * all->group_scales[g]);
            }
        }
    }
}

static bool inspect(inspection *all, mien_source *source, const mien_take *take) {
    size_t groups = all->desc->group_count;
    all->group_scales = allocate_zeroed(groups, sizeof(double), all->error);
    all->group_sizes = allocate_zeroed(groups, sizeof(double), all->error);
    bool ok = all->group_scales && all->group_sizes && find_scales(all) && check_surfaces(all);
    if (ok) {
        measure_packing(all);
    }
    return ok && check_shapes(all) && check_arkit(all) && (!take || check_take(all, take)) &&
           check_normals(all, source);
}

static void free_inspection(inspection *all) {
    for (size_t i = 0; i < all->finding_count; i++) {
        free(all->findings[i].name);
    }
    free(all->findings);
    free(all->group_scales);
    free(all->group_sizes);
    free(all->first_slots);
    free(all->slot_shapes);
    free(all->shapes);
}

/* Only a .mien file itself knows the error of its packing. */
static mien_model *open_packed(const arguments *given, const mien_source *source,
                               mien_error *error) {
    bool as_it_is = has_extension(given->operands[0], ".mien") && !argument_given(given, "scale") &&
                    !argument_given(given, "normals");
    return as_it_is ? open_model(given, given->operands[0], error)
                    : pack_source(given, source, error);
}

static int run_check(const arguments *given) {
    int status = check_input_usage(given);
    if (status != 0) {
        return status;
    }
    mien_error error;
    const char *take_path = argument_text(given, "take");
    mien_source *source = open_input(given, &error);
    mien_model *model = source ? open_packed(given, source, &error) : NULL;
    mien_take *take = model && take_path ? open_take(given, take_path, &error) : NULL;
    inspection all = {.path = given->operands[0],
                      .desc = source ? mien_source_describe(source) : NULL,
                      .model = model,
                      .in_metres = !names_obj_set(given) || argument_given(given, "scale"),
                      .error = &error};
    if (model && (take || !take_path) && inspect(&all, source, take)) {
        (argument_given(given, "json") ? print_inspection_json : print_inspection)(&all);
        status = has_errors(&all) ? EXIT_BAD_INPUT : 0;
    } else {
        status = report_error(&error);
    }
    free_inspection(&all);
    mien_take_destroy(take);
    mien_model_destroy(model);
    mien_source_destroy(source);
    return status;
}

static const option output_table[] = {
    {.name = "json", .help = "print every finding, as JSON"},
};
static const option_group output_options = OPTION_GROUP("Output", output_table);

const command check_command = {
    .name = "check",
    .usage = "MODEL [TARGET.obj|TARGET.target ...] [--take FILE] [--json]",
    .summary = "explain what would otherwise go wrong in silence",
    .description =
        "Looks for empty and duplicate targets, colliding names, torn seams, missing normal "
        "deltas, stray vertices and ARKit's 52 shapes and, with a take, for dead and unmatched "
        "channels. It ends with what packing saves, and its worst error.\n"
        "It exits 1 only for an error: a file that cannot be read, or a take that drives nothing.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .groups = {&output_options, &input_options, &take_options, &model_options, &host_options},
    .run = run_check,
};
