#include "bench.h"

#include "common/report.h"
#include "mien/io.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_INSTANCES = 1024, DEFAULT_FRAMES = 51, MOST = 65535 };

static bool read_count(const char *text, size_t *count) {
    char *end;
    *count = strtoul(text, &end, 10);
    return *end == 0 && *count >= 1 && *count <= MOST;
}

static void print_result(const vulkan_gpu *gpu, size_t instances, const bench_result *result) {
    static const char *const names[METHOD_COUNT] = {"mien", "textbook", "textbook, turned",
                                                    "floor"};
    printf("%s, %s targets, %zu instance%s, positions and normals\n", gpu->properties.deviceName,
           gpu->desc.bindless ? "bindless" : "pooled", instances, instances == 1 ? "" : "s");
    for (size_t method = 0; method < METHOD_COUNT; method++) {
        printf("  %-18s %10.1f us %7.2f x mien\n", names[method], result->gpu[method],
               result->gpu[method] / result->gpu[METHOD_MIEN]);
    }
    printf("  CPU time to pose and record: %.1f us\n", result->cpu);
    printf("  all targets resident: %.2f MB (%.2f MB as dense floats)\n",
           (double)result->target_bytes * 1e-6, (double)result->dense_bytes * 1e-6);
}

int main(int count, char **words) {
    size_t instances = DEFAULT_INSTANCES, frames = DEFAULT_FRAMES;
    if (count < 2 || count > 4 || words[1][0] == '-' ||
        (count > 2 && !read_count(words[2], &instances)) ||
        (count > 3 && !read_count(words[3], &frames))) {
        fprintf(stderr,
                "Usage: mien-bench-gpu MODEL [INSTANCES [FRAMES]]\n"
                "Prints median GPU times. The counts are from 1 to %d; by default %d and %d.\n",
                MOST, DEFAULT_INSTANCES, DEFAULT_FRAMES);
        return EXIT_BAD_USAGE;
    }
    mien_error error;
    vulkan_gpu gpu;
    mien_model *model = mien_model_load(words[1], NULL, &error);
    bool ok = model && gpu_open(&gpu, &error);
    if (ok) {
        bench_result result = measure(&gpu, model, instances, frames);
        print_result(&gpu, instances, &result);
        ok = gpu_close(&gpu, &error);
    }
    mien_model_destroy(model);
    return ok ? 0 : report_error(&error);
}
