#include <mien/mien.h>
#include <stdio.h>

int main(void) {
    float base[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    float smile[3][3] = {{0, 0.5F, 0}, {0, 0.5F, 0}, {0, 0, 0}}; // a delta for each vertex
    mien_target target = {.name = "smile", .positions = {.data = smile, .count = 3}};
    mien_mesh_desc desc = {.positions = {base, 3, 0}, .targets = &target, .target_count = 1};

    mien_error error;
    mien_mesh *mesh = mien_mesh_create(&desc, &error);
    float weight = 0.7F, out[3][3];
    mien_job job = {.mesh = mesh, .weights = &weight, .weight_count = 1, .positions = {out, 3, 0}};
    if (!mesh || !mien_deform(&job, &error)) {
        puts(error.message);
        return 1;
    }
    printf("%g %g %g\n", out[1][0], out[1][1], out[1][2]); // 1 0.35 0
    mien_mesh_destroy(mesh);
}
