/* mien-bench: mien on the CPU, beside the alternatives. docs/benchmarks.md has the method. */
#include "builtin/builtin.h"
#include "scaling.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const char usage[] =
    "Usage: mien-bench MODEL [OPTION...]\n"
    "Times mien beside the alternatives, and checks each one's output first.\n\n"
    "  --json           print JSON\n"
    "  --only WORKLOAD  take, take-normals, few, crowd or skin\n"
    "  --active N       targets that are active in `few` (8)\n"
    "  --scaling        also ten times the vertices, the targets and the keys\n"
    "  --quick          one sample of each, and a small crowd\n";

typedef struct settings {
    const char *path, *only;
    size_t active;
    bool json, scaling, quick;
} settings;

static settings read_settings(int count, char **words) {
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"only", required_argument, NULL, 'o'},
                                            {"active", required_argument, NULL, 'a'},
                                            {"scaling", no_argument, NULL, 's'},
                                            {"quick", no_argument, NULL, 'q'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    settings chosen = {.active = 8};
    bool valid = true;
    for (int letter; (letter = getopt_long(count, words, "", options, NULL)) != -1;) {
        if (letter == 'h') {
            (void)fputs(usage, stdout);
            exit(0);
        }
        chosen.json |= letter == 'j';
        chosen.scaling |= letter == 's';
        chosen.quick |= letter == 'q';
        chosen.only = letter == 'o' ? optarg : chosen.only;
        chosen.active = letter == 'a' ? strtoul(optarg, NULL, 10) : chosen.active;
        valid &= letter != '?';
    }
    if (!valid || optind != count - 1 || chosen.active == 0 || chosen.active > UINT16_MAX) {
        (void)fputs(usage, stderr);
        exit(2);
    }
    chosen.path = words[optind];
    return chosen;
}

static bool is_builtin(const char *path) {
    return strncmp(path, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0;
}

/* This comes first, so that the process's peak memory is that of one load. */
static void measure_loading(bench_run *run, const char *path) {
    enum { LOADS = 9 };
    double times[LOADS];
    size_t loads = run->quick ? 1 : LOADS;
    for (size_t i = 0; i < loads; i++) {
        mien_error error;
        double start = microseconds_now();
        mien_model *model = mien_model_load(path, NULL, &error);
        times[i] = microseconds_now() - start;
        succeed(model, &error);
        mien_model_destroy(model);
        struct rusage used;
        if (i == 0 && getrusage(RUSAGE_SELF, &used) == 0) {
            report_figure(&run->results, "", "load_peak_bytes", (double)used.ru_maxrss * 1024);
        }
    }
    report_figure(&run->results, "", "load_milliseconds", median(times, loads) / 1e3);
}

static void measure_detail(bench_run *run, const subject *model, workload *take) {
    size_t count;
    const mien_part *parts = mien_model_parts(model->model, &count);
    mien_detail **details = pool_array(&take->memory, count, sizeof(mien_detail *));
    for (size_t i = 0; i < count; i++) {
        mien_error error;
        details[i] =
            mien_detail_create(mien_model_mesh(model->model, parts[i].mesh), NULL, NULL, &error);
        succeed(details[i], &error);
    }
    method methods[] = {default_method(), detail_method(details, 0.0005F)};
    measure(run, "take-0.5mm", take, methods, 2, false);
    for (size_t i = 0; i < count; i++) {
        mien_detail_destroy(details[i]);
    }
}

static void measure_workload(bench_run *run, const settings *chosen, const subject *model,
                             workload work) {
    if (work.track_count > 0 && (!chosen->only || strcmp(chosen->only, work.name) == 0)) {
        method methods[METHOD_LIMIT];
        char name[48];
        size_t count = compared_methods(&work, methods);
        measure(run, work.name, &work, methods, count, false);
        if (work.instances > 1) {
            measure(run, "crowd-2-threads", &work, methods, threaded_methods(2, methods), false);
        } else {
            (void)snprintf(name, sizeof name, "%s-cold", work.name);
            measure(run, name, &work, methods, count, true);
        }
        if (strcmp(work.name, "take") == 0) {
            measure_detail(run, model, &work);
            measure_player(run, "player", model->model);
        }
    }
    pool_free(&work.memory);
}

int main(int count, char **words) {
    prepare_blas(words);
    settings chosen = read_settings(count, words);
    static bench_run run;
    run.quick = chosen.quick;
    if (!is_builtin(chosen.path)) {
        measure_loading(&run, chosen.path);
    }
    mien_error error;
    mien_source *source = is_builtin(chosen.path)
                              ? builtin_source(chosen.path + strlen(BUILTIN_PREFIX), NULL, &error)
                              : mien_source_load(chosen.path, NULL, &error);
    succeed(source, &error);
    mien_model *packed = mien_model_create(mien_source_describe(source), &error);
    succeed(packed, &error);
    report_sizes(&run.results, "", packed);

    subject model = prepare_subject(packed, mien_source_describe(source));
    measure_workload(&run, &chosen, &model, take_workload(&model, false));
    measure_workload(&run, &chosen, &model, take_workload(&model, true));
    measure_workload(&run, &chosen, &model, few_workload(&model, chosen.active));
    measure_workload(&run, &chosen, &model, crowd_workload(&model, chosen.quick ? 20 : 256));
    measure_workload(&run, &chosen, &model, skin_workload(&model));
    if (chosen.scaling) {
        measure_scaling(&run, &model);
    }
    print_report(&run.results, chosen.json);

    pool_free(&model.memory);
    mien_model_destroy(packed);
    mien_source_destroy(source);
    return 0;
}
