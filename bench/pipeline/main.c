/* mien-bench-pipeline: converting an OBJ set, opening its .mien file and recomputing its normals,
 * each beside a floor. */
#include "../cpu/util.h"
#include "mien/normals.h"
#include "mien/obj.h"
#include "mien/save.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { SLOW_RUNS = 5, FAST_RUNS = 51, ACTIVE_TARGETS = 30 };

typedef struct subject {
    mien_obj_set set;
    char output[4096];
    size_t input_size, target_count;
    void *bytes; /* of the output */
    size_t size;
    uint64_t sum;
    mien_job *jobs;
    size_t job_count;
    mien_normals *normals;
    pool memory;
} subject;

typedef struct method {
    const char *name;
    void (*run)(subject *work);
} method;

static mien_error error;

static void convert(subject *work) {
    mien_source *source = mien_source_load_obj_set(&work->set, NULL, &error);
    succeed(source && mien_source_save(source, work->output, NULL, &error), &error);
    work->target_count = mien_source_describe(source)->groups[0].target_count;
    mien_source_destroy(source);
}

/* Into a buffer of `room` bytes, which a longer file passes through. */
static size_t read_file(const char *path, void *buffer, size_t room) {
    int file = open(path, O_RDONLY);
    if (file < 0) {
        stop("a file cannot be read");
    }
    size_t size = 0;
    for (ssize_t got; (got = read(file, buffer, room)) > 0;) {
        size += (size_t)got;
    }
    close(file);
    return size;
}

static void only_read_and_write(subject *work) {
    static char buffer[1 << 18];
    work->input_size = read_file(work->set.base, buffer, sizeof buffer);
    for (size_t i = 0; i < work->set.target_count; i++) {
        bool again = strcmp(work->set.targets[i], work->set.base) == 0;
        work->input_size += again ? 0 : read_file(work->set.targets[i], buffer, sizeof buffer);
    }
    succeed(mien_save_bytes(work->output, work->bytes, work->size, &error), &error);
}

static void open_model(subject *work) {
    mien_model *model = mien_model_open(work->bytes, work->size, NULL, &error);
    succeed(model, &error);
    mien_model_destroy(model);
}

static void only_sum_bytes(subject *work) {
    const uint64_t *words = work->bytes;
    uint64_t sums[8] = {0};
    for (size_t i = 0; i + 8 <= work->size / sizeof *words; i += 8) {
        for (size_t lane = 0; lane < 8; lane++) {
            sums[lane] += words[i + lane];
        }
    }
    for (size_t lane = 0; lane < 8; lane++) {
        work->sum += sums[lane];
    }
}

static void recompute_normals(subject *work) {
    succeed(mien_normals_deform(work->normals, work->jobs, work->job_count, &error), &error);
}

static void sum_normal_deltas(subject *work) {
    succeed(mien_deform_batch(work->jobs, work->job_count, &error), &error);
}

static double cpu_microseconds(void) {
    return (double)clock() * 1e6 / CLOCKS_PER_SEC;
}

/* In turns, so that noise falls on both alike. */
static void compare(subject *work, method ours, method floor, size_t runs) {
    const method methods[] = {ours, floor};
    double elapsed[2][FAST_RUNS];
    double busy[2][FAST_RUNS];
    for (size_t i = 0; i < 2 * runs; i++) {
        double start = microseconds_now();
        double cpu_start = cpu_microseconds();
        methods[i % 2].run(work);
        busy[i % 2][i / 2] = cpu_microseconds() - cpu_start;
        elapsed[i % 2][i / 2] = microseconds_now() - start;
    }
    for (size_t m = 0; m < 2; m++) {
        printf("  %-40s %10.3f %10.3f\n", methods[m].name, median(elapsed[m], runs) / 1000,
               median(busy[m], runs) / 1000);
    }
}

/* The output must load, with all its targets, before it is timed. */
static void time_conversion(subject *work, const char *folder, const char *ending) {
    (void)snprintf(work->output, sizeof work->output, "%s/converted.%s", folder, ending);
    convert(work);
    mien_model *model = mien_model_load(work->output, NULL, &error);
    succeed(model, &error);
    struct stat status;
    if (mien_model_describe(model)->groups[0].target_count != work->target_count ||
        stat(work->output, &status) != 0) {
        stop("the converted file lacks targets");
    }
    mien_model_destroy(model);
    work->size = (size_t)status.st_size;
    work->bytes = pool_array(&work->memory, work->size, 1);
    read_file(work->output, work->bytes, work->size);
    char name[64];
    (void)snprintf(name, sizeof name, "convert to .%s (%.1f MB)", ending, (double)work->size / 1e6);
    compare(work, (method){name, convert},
            (method){"  floor: only read and write the bytes", only_read_and_write}, SLOW_RUNS);
    (void)remove(work->output);
}

static void time_normals(subject *work) {
    mien_model *model = mien_model_open(work->bytes, work->size, NULL, &error);
    work->normals = model ? mien_normals_create_for_group(model, 0, NULL, &error) : NULL;
    succeed(work->normals, &error);
    float *weights = pool_array(&work->memory, work->target_count, sizeof *weights);
    for (size_t i = 0; i < ACTIVE_TARGETS && work->target_count > 0; i++) {
        weights[i * work->target_count / ACTIVE_TARGETS] = 0.3F;
    }
    const mien_part *parts = mien_model_parts(model, &work->job_count);
    work->jobs = pool_array(&work->memory, work->job_count, sizeof *work->jobs);
    for (size_t i = 0; i < work->job_count; i++) {
        const mien_mesh *mesh = mien_model_mesh(model, parts[i].mesh);
        size_t count = mien_mesh_describe(mesh).vertex_count;
        work->jobs[i] =
            (mien_job){.mesh = mesh,
                       .weights = weights,
                       .weight_count = work->target_count,
                       .positions = {pool_array(&work->memory, count, sizeof(float[3])), count, 0},
                       .normals = {pool_array(&work->memory, count, sizeof(float[3])), count, 0}};
    }
    compare(work, (method){"deform, recomputing normals", recompute_normals},
            (method){"  floor: deform with normal deltas", sum_normal_deltas}, FAST_RUNS);
    mien_normals_destroy(work->normals);
    mien_model_destroy(model);
}

int main(int count, char **words) {
    if (count < 4) {
        (void)fputs("Usage: mien-bench-pipeline SCRATCH_FOLDER BASE.obj TARGET...\n", stderr);
        return 2;
    }
    subject work = {.set = {.base = words[2],
                            .targets = (const char *const *)words + 3,
                            .target_count = (size_t)count - 3}};
    printf("%s\n  %-40s %10s %10s\n", work.set.base, "median, on one thread", "ms", "CPU ms");
    time_conversion(&work, words[1], "glb");
    time_conversion(&work, words[1], "mien");
    compare(&work, (method){"open the .mien, validated", open_model},
            (method){"  floor: only sum its bytes", only_sum_bytes}, FAST_RUNS);
    time_normals(&work);
    printf("  %zu targets, from %.1f MB of text\n", work.target_count,
           (double)work.input_size / 1e6);
    pool_free(&work.memory);
    return 0;
}
