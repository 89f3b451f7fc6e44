/* Morphs one vertex with each kernel that this processor has. */
#ifdef SINGLE_FILE
#include "mien.h"
#else
#include <mien/mien.h>
#endif

#include <math.h>
#include <stdio.h>

int main(void) {
    static const float base[] = {0, 1, 0}, right[] = {1, 0, 0}, up[] = {0, 2, 0};
    static const float weights[] = {0.7F, 0.2F};
    mien_target targets[] = {{.positions = {.data = right, .count = 1}},
                             {.positions = {.data = up, .count = 1}}};
    mien_mesh_desc desc = {
        .positions = {.data = base, .count = 1}, .targets = targets, .target_count = 2};
    mien_error error = {0};
    mien_mesh *mesh = mien_mesh_create(&desc, &error);
    bool ok = mesh != NULL;
    float out[3] = {0};
    for (int kernel = 0; ok && kernel < MIEN_KERNEL_COUNT; kernel++) {
        mien_job job = {.mesh = mesh,
                        .weights = weights,
                        .weight_count = 2,
                        .positions = {.data = out, .count = 1},
                        .kernel = (mien_kernel)kernel};
        if (mien_kernel_available(job.kernel)) {
            out[0] = 0;
            ok = mien_deform(&job, &error) && fabsf(out[0] - weights[0]) < 1e-3F;
        }
    }
    mien_mesh_destroy(mesh);
    printf("mien %s: %.2f %.2f %.2f%s\n", mien_version(), (double)out[0], (double)out[1],
           (double)out[2], error.message);
    return !ok;
}
