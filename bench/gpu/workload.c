/* The poses. Instances are spread evenly over the model's first clip. Without one they get seeded
 * joints and weights: a third of them active if the model is skinned, and otherwise two thirds. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static float random_share(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (float)(*seed >> 40) * 0x1p-24F;
}

static void create_part(bench *run, bench_part *part, const mien_job *job) {
    part->mesh = job->mesh;
    part->info = mien_mesh_describe(job->mesh);
    part->joint_count = job->joints ? part->info.joint_count : 0;
    part->jobs = must_allocate(run, run->instance_count, sizeof(mien_job));
    part->weights =
        must_allocate(run, run->instance_count * part->info.target_count, sizeof(float));
    part->joints = must_allocate(run, run->instance_count * part->joint_count * 16, sizeof(float));
}

void workload_create(bench *run) {
    run->poser = mien_instance_create(run->model, NULL, &run->error);
    must(run, run->poser != NULL);
    mien_model_parts(run->model, &run->part_count);
    run->parts = must_allocate(run, run->part_count, sizeof(bench_part));
    for (size_t p = 0; p < run->part_count; p++) {
        mien_job job = mien_instance_job(run->poser, p);
        create_part(run, &run->parts[p], &job);
    }
}

void workload_destroy(bench *run) {
    for (size_t p = 0; p < run->part_count; p++) {
        free(run->parts[p].jobs);
        free(run->parts[p].weights);
        free(run->parts[p].joints);
    }
    free(run->parts);
    mien_instance_destroy(run->poser);
}

static void pose_at_random(bench *run, uint64_t seed) {
    const mien_model_desc *desc = mien_model_describe(run->model);
    float share = desc->skin_count ? 1.0F / 3 : 2.0F / 3;
    size_t count;
    mien_model_channels(run->model, &count);
    mien_instance_reset(run->poser);
    float *channels = mien_instance_channels(run->poser);
    for (size_t c = 0; c < count; c++) {
        channels[c] = random_share(&seed) < share ? random_share(&seed) : 0;
    }
    for (uint32_t node = 0; desc->skin_count && node < desc->node_count; node++) {
        mien_transform local = mien_instance_node(run->poser, node);
        float *q = local.rotation;
        for (size_t i = 0; i < 3; i++) {
            q[i] += 0.1F * (random_share(&seed) - 0.5F);
        }
        float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        for (size_t i = 0; i < 4; i++) {
            q[i] /= length;
        }
        must(run, desc->nodes[node].matrix ||
                      mien_instance_set_node(run->poser, node, &local, &run->error));
    }
}

/* Parts that are not skinned stay in their own space, as they do in an engine. */
static void keep_job(bench_part *part, size_t instance, const mien_job *job) {
    float *weights = part->weights + instance * part->info.target_count;
    float *joints = part->joints + instance * part->joint_count * 16;
    for (size_t t = 0; t < part->info.target_count; t++) {
        weights[t] = t < job->weight_count ? job->weights[t] : 0;
    }
    if (part->joint_count) {
        memcpy(joints, job->joints, part->joint_count * 16 * sizeof(float));
    }
    part->jobs[instance] = (mien_job){.mesh = part->mesh,
                                      .weights = weights,
                                      .weight_count = part->info.target_count,
                                      .joints = part->joint_count ? joints : NULL,
                                      .joint_count = part->joint_count};
}

void workload_pose(bench *run, size_t frame, size_t frame_count) {
    const mien_clip *clip = mien_model_clip(run->model, 0);
    for (size_t i = 0; i < run->instance_count; i++) {
        size_t moment = i * frame_count + frame;
        if (clip) {
            float share = (float)moment / (float)(run->instance_count * frame_count);
            must(run, mien_instance_sample(run->poser, clip, share * mien_clip_duration(clip),
                                           &run->error));
        } else {
            pose_at_random(run, moment * 0x9E3779B97F4A7C15U);
        }
        must(run, mien_instance_update(run->poser, &run->error));
        for (size_t p = 0; p < run->part_count; p++) {
            mien_job job = mien_instance_job(run->poser, p);
            keep_job(&run->parts[p], i, &job);
        }
    }
}
