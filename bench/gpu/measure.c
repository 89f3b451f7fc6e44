/* Checks each method's output against the CPU's, then times them in turn, frame by frame. */
#include "bench.h"

#include "common/report.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#define DEVICE_WORK (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)

enum { FIRST_WARM_UP = 300000, LATER_WARM_UP = 20000 }; /* microseconds */
enum { BUSY_DISPATCHES = 16 };

void must(bench *run, bool ok) {
    if (!ok) {
        exit(report_error(&run->error));
    }
}

void must_succeed(bench *run, VkResult result) {
    must(run, mien_vulkan_check(result, "a Vulkan call", &run->error));
}

void *must_allocate(bench *run, size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    must(run, memory || gpu_fail(&run->error, MIEN_ERROR_MEMORY, "out of memory", NULL));
    return memory;
}

VkCommandBuffer begin_commands(bench *run) {
    must(run, gpu_begin(run->gpu, run->gpu->frames, &run->error));
    return run->gpu->frames->commands;
}

void finish_commands(bench *run) {
    gpu_frame *frame = run->gpu->frames;
    gpu_barrier(run->gpu, frame->commands, DEVICE_WORK, DEVICE_WORK | VK_PIPELINE_STAGE_HOST_BIT);
    must(run, gpu_submit(run->gpu, frame, &run->error) && gpu_wait(run->gpu, frame, &run->error));
}

void *reserve_transfer(bench *run, size_t bytes) {
    if (bytes > run->transfer.size) {
        gpu_buffer_destroy(run->gpu, &run->transfer);
        must(run, gpu_buffer_create(run->gpu, &run->transfer, bytes, true, &run->error));
    }
    return run->transfer.bytes;
}

static void create_crowd(bench *run, bench_part *part) {
    gpu_buffer *output = &part->buffers[OUTPUT];
    size_t bytes = run->instance_count * part->info.vertex_count * VERTEX_BYTES;
    must(run, gpu_buffer_create(run->gpu, output, (bytes + 15) / 16 * 16, false, &run->error));
    mien_vulkan_crowd_desc desc = {
        .mesh = mien_vulkan_mesh_create(run->vulkan, part->mesh, &run->error),
        .instance_count = run->instance_count,
        .positions = {output->handle, output->size, 0, VERTEX_BYTES, 0},
        .normals = {output->handle, output->size, VERTEX_BYTES / 2, VERTEX_BYTES, 0}};
    must(run, desc.mesh != NULL);
    for (size_t t = 0; t < part->info.target_count; t++) {
        must(run, mien_vulkan_prefetch(desc.mesh, t, &run->error));
    }
    part->crowd = mien_vulkan_crowd_create(&desc, &run->error);
    must(run, part->crowd != NULL);
}

static void create_crowds(bench *run) {
    mien_vulkan_desc desc = run->gpu->desc;
    for (size_t p = 0; p < run->part_count; p++) {
        for (size_t t = 0; t < run->parts[p].info.target_count; t++) {
            desc.budget += mien_vulkan_target_bytes(run->parts[p].mesh, t);
        }
    }
    run->vulkan = mien_vulkan_create(&desc, &run->error);
    must(run, run->vulkan != NULL);
    for (size_t p = 0; p < run->part_count; p++) {
        create_crowd(run, &run->parts[p]);
    }
}

static void record(bench *run, bench_method method, VkCommandBuffer commands) {
    if (method != METHOD_MIEN) {
        references_record(run, method, commands);
        return;
    }
    for (size_t p = 0; p < run->part_count; p++) {
        const bench_part *part = &run->parts[p];
        /* Restarted, so that no instance is skipped for being unchanged. */
        must(run, mien_vulkan_pose(part->crowd, 0, part->jobs, run->instance_count, &run->error) &&
                      mien_vulkan_restart(part->crowd, 0, run->instance_count, &run->error));
    }
    must(run, mien_vulkan_record(run->vulkan, commands, &run->error));
}

static void check_instance(bench *run, const bench_part *part, size_t instance, bool any_numbers,
                           float *want) {
    size_t vertices = part->info.vertex_count;
    VkBufferCopy region = {instance * vertices * VERTEX_BYTES, 0, vertices * VERTEX_BYTES};
    const float *got = reserve_transfer(run, region.size);
    run->gpu->vkCmdCopyBuffer(begin_commands(run), part->buffers[OUTPUT].handle,
                              run->transfer.handle, 1, &region);
    finish_commands(run);
    mien_job job = part->jobs[instance];
    job.positions = (mien_output){want, vertices, VERTEX_BYTES};
    job.normals = (mien_output){want + 3, vertices, VERTEX_BYTES};
    float bound;
    must(run, mien_deform(&job, &run->error) &&
                  mien_pose_error(&job, MIEN_POSITIONS, &bound, &run->error));
    bool right = true;
    for (size_t i = 0; i < vertices * VERTEX_FLOATS; i++) {
        float tolerance = any_numbers ? INFINITY : i % VERTEX_FLOATS < 3 ? bound : 1e-3F;
        right &= fabsf(got[i] - want[i]) <= tolerance;
    }
    must(run, right || gpu_fail(&run->error, MIEN_ERROR_DEVICE,
                                "a method's output differs from the CPU's", NULL));
}

static void check_method(bench *run, bench_method method) {
    VkCommandBuffer commands = begin_commands(run);
    for (size_t p = 0; p < run->part_count; p++) {
        const uint32_t not_a_number = UINT32_MAX;
        run->gpu->vkCmdFillBuffer(commands, run->parts[p].buffers[OUTPUT].handle, 0, VK_WHOLE_SIZE,
                                  not_a_number);
    }
    gpu_barrier(run->gpu, commands, DEVICE_WORK, DEVICE_WORK);
    record(run, method, commands);
    finish_commands(run);
    for (size_t p = 0; p < run->part_count; p++) {
        float *want = must_allocate(run, run->parts[p].info.vertex_count, VERTEX_BYTES);
        for (size_t i = 0; i < run->instance_count; i++) {
            check_instance(run, &run->parts[p], i, method == METHOD_FLOOR, want);
        }
        free(want);
    }
}

static double cpu_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static double time_method(bench *run, bench_method method, VkQueryPool queries, double *cpu) {
    const vulkan_gpu *gpu = run->gpu;
    PFN_vkCmdWriteTimestamp stamp = GPU_CALL(gpu, vkCmdWriteTimestamp);
    VkCommandBuffer commands = begin_commands(run);
    GPU_CALL(gpu, vkCmdResetQueryPool)(commands, queries, 0, 2);
    stamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, 0);
    double start = cpu_microseconds();
    record(run, method, commands);
    if (method == METHOD_MIEN) {
        *cpu = cpu_microseconds() - start;
    }
    stamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, 1);
    finish_commands(run);
    uint64_t ticks[2];
    must_succeed(run, GPU_CALL(gpu, vkGetQueryPoolResults)(
                          gpu->desc.device, queries, 0, 2, sizeof ticks, ticks, sizeof ticks[0],
                          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    uint64_t elapsed = (ticks[1] - ticks[0]) & UINT64_MAX >> (64 - gpu->family.timestampValidBits);
    return (double)elapsed * gpu->properties.limits.timestampPeriod * 1e-3;
}

/* A GPU that has been idle, as while the CPU poses, runs at a fraction of its clock rate. */
static void keep_busy(bench *run, double microseconds) {
    for (double start = cpu_microseconds(); cpu_microseconds() - start < microseconds;) {
        VkCommandBuffer commands = begin_commands(run);
        for (size_t i = 0; i < BUSY_DISPATCHES; i++) {
            record(run, METHOD_FLOOR, commands);
            gpu_barrier(run->gpu, commands, DEVICE_WORK, DEVICE_WORK);
        }
        finish_commands(run);
    }
}

static int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

static void time_frames(bench *run, size_t frames, bench_result *result) {
    const vulkan_gpu *gpu = run->gpu;
    must(run, gpu->family.timestampValidBits ||
                  gpu_fail(&run->error, MIEN_ERROR_DEVICE, "the queue has no timestamps", NULL));
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = 2};
    VkQueryPool queries;
    must_succeed(run, GPU_CALL(gpu, vkCreateQueryPool)(gpu->desc.device, &info, NULL, &queries));
    double *times = must_allocate(run, frames, (METHOD_COUNT + 1) * sizeof(double));
    double *cpu = times + METHOD_COUNT * frames;
    for (size_t frame = 0; frame < frames; frame++) {
        workload_pose(run, frame, frames);
        references_pose(run);
        keep_busy(run, frame == 0 ? FIRST_WARM_UP : LATER_WARM_UP);
        for (bench_method method = METHOD_MIEN; method < METHOD_COUNT; method++) {
            times[method * frames + frame] = time_method(run, method, queries, &cpu[frame]);
        }
    }
    for (size_t method = 0; method < METHOD_COUNT; method++) {
        result->gpu[method] = median(times + method * frames, frames);
    }
    result->cpu = median(cpu, frames);
    free(times);
    GPU_CALL(gpu, vkDestroyQueryPool)(gpu->desc.device, queries, NULL);
}

bench_result measure(vulkan_gpu *gpu, const mien_model *model, size_t instances, size_t frames) {
    bench run = {.gpu = gpu, .model = model, .instance_count = instances};
    workload_create(&run);
    create_crowds(&run);
    references_create(&run);
    workload_pose(&run, frames / 2, frames);
    references_pose(&run);
    for (bench_method method = METHOD_MIEN; method < METHOD_COUNT; method++) {
        check_method(&run, method);
    }
    bench_result result = {.target_bytes = mien_vulkan_count(run.vulkan).resident_bytes};
    time_frames(&run, frames, &result);

    references_destroy(&run);
    mien_vulkan_destroy(run.vulkan);
    for (size_t p = 0; p < run.part_count; p++) {
        const mien_mesh_info *info = &run.parts[p].info;
        result.dense_bytes += info->target_count * info->vertex_count * VERTEX_BYTES;
        for (size_t i = 0; i < BUFFER_COUNT; i++) {
            gpu_buffer_destroy(gpu, &run.parts[p].buffers[i]);
        }
    }
    gpu_buffer_destroy(gpu, &run.transfer);
    workload_destroy(&run);
    return result;
}
