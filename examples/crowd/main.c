/* A crowd split over the host's threads. mien starts none of its own: threads share the mesh, and
 * each deforms a batch of instances. */
#include <mien/mien.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 64, VERTICES = SIDE * SIDE, TARGETS = 8, INSTANCES = 96, BATCH = 16 };

static float base[VERTICES][3];
static float ripples[TARGETS][VERTICES][3];
static float weights[INSTANCES][TARGETS];
static float posed[INSTANCES][VERTICES][3];
static float alone[VERTICES][3];

/* A square sheet with ripples of eight lengths. */
static mien_mesh *make_sheet(mien_error *error) {
    mien_target targets[TARGETS];
    for (int t = 0; t < TARGETS; t++) {
        targets[t] = (mien_target){.positions = {.data = ripples[t], .count = VERTICES}};
        for (int v = 0; v < VERTICES; v++) {
            int row = v / SIDE;
            base[v][0] = (float)(v % SIDE) / SIDE;
            base[v][1] = (float)row / SIDE;
            ripples[t][v][2] = 0.02F * sinf(6.0F * (float)(t + 1) * base[v][t % 2]);
        }
    }
    return mien_mesh_create(&(mien_mesh_desc){.positions = {base, VERTICES, 0},
                                              .targets = targets,
                                              .target_count = TARGETS},
                            error);
}

int main(void) {
    mien_error error;
    mien_mesh *mesh = make_sheet(&error);
    if (!mesh) {
        puts(error.message);
        return 1;
    }
    mien_job jobs[INSTANCES];
    for (int i = 0; i < INSTANCES; i++) {
        for (int t = 0; t < TARGETS; t++) {
            weights[i][t] = cosf((float)(i * (t + 1)));
        }
        jobs[i] = (mien_job){.mesh = mesh,
                             .weights = weights[i],
                             .weight_count = TARGETS,
                             .positions = {posed[i], VERTICES, 0}};
    }

    /* Sixteen neighbours share the decoding of each block, so hand out multiples of that. */
    int failures = 0;
#pragma omp parallel for reduction(+ : failures)
    for (int first = 0; first < INSTANCES; first += BATCH) {
        failures += !mien_deform_batch(jobs + first, BATCH, NULL);
    }

    /* One large instance can be split too, by vertex range. The bits are the same either way. */
    mien_job job = jobs[INSTANCES - 1];
    job.positions.data = alone;
#pragma omp parallel for reduction(+ : failures)
    for (int first = 0; first < VERTICES; first += 1024) {
        failures += !mien_deform_range(&job, (size_t)first, 1024, NULL);
    }

    bool same = memcmp((const void *)alone, (const void *)posed[INSTANCES - 1], sizeof alone) == 0;
    printf("%d instances, %d failures; a batch and a split give %s bits\n", INSTANCES, failures,
           same ? "the same" : "other");
    mien_mesh_destroy(mesh);
    return failures || !same;
}
