/* The GPU benchmark: every part of a model, for many instances, into interleaved positions and
 * normals. Anything that fails ends the program. */
#ifndef MIEN_BENCH_GPU_BENCH_H
#define MIEN_BENCH_GPU_BENCH_H

#include "mien/instance.h"
#include "vulkan/gpu.h"

enum { VERTEX_FLOATS = 6, VERTEX_BYTES = VERTEX_FLOATS * sizeof(float) };

typedef enum bench_method {
    METHOD_MIEN,
    METHOD_TEXTBOOK,
    METHOD_TEXTBOOK_TURNED,
    METHOD_FLOOR,
    METHOD_COUNT
} bench_method;

/* In the order of the reference shaders' bindings. */
enum { OUTPUT, SHAPES, INFLUENCES, LISTS, JOINTS, BUFFER_COUNT };

typedef struct bench_part {
    const mien_mesh *mesh;
    mien_mesh_info info;
    size_t joint_count; /* 0 if it is not skinned */
    mien_job *jobs;     /* one for each instance */
    float *weights, *joints;
    mien_vulkan_crowd *crowd;
    gpu_buffer buffers[BUFFER_COUNT];
    VkDescriptorSet set;
} bench_part;

typedef struct bench {
    vulkan_gpu *gpu;
    mien_error error;
    const mien_model *model;
    mien_instance *poser;
    size_t instance_count;
    bench_part *parts;
    size_t part_count;
    mien_vulkan *vulkan;

    gpu_buffer transfer; /* mapped; it grows as needed */
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool sets;
    VkPipelineLayout layout;
    VkPipeline textbook, floor;
} bench;

void must(bench *run, bool ok);
void must_succeed(bench *run, VkResult result);
void *must_allocate(bench *run, size_t count, size_t size);

/* Commands that are submitted and waited for, with full barriers around them. */
VkCommandBuffer begin_commands(bench *run);
void finish_commands(bench *run);
void *reserve_transfer(bench *run, size_t bytes);

void workload_create(bench *run);
void workload_destroy(bench *run);
/* Fills in the jobs for one of `frame_count` frames. */
void workload_pose(bench *run, size_t frame, size_t frame_count);

void references_create(bench *run);
void references_destroy(bench *run);
void references_pose(bench *run);
void references_record(bench *run, bench_method method, VkCommandBuffer commands);

typedef struct bench_result {
    double gpu[METHOD_COUNT]; /* median microseconds */
    double cpu;               /* the same for mien_vulkan_pose and mien_vulkan_record */
    VkDeviceSize target_bytes, dense_bytes;
} bench_result;

bench_result measure(vulkan_gpu *gpu, const mien_model *model, size_t instances, size_t frames);

#endif
