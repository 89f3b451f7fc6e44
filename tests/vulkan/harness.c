#include "harness.h"

#define DEVICE_WORK (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)

vulkan_gpu gpu;

int open_device(void **state) {
    (void)state;
    mien_error error;
    assert_ok(gpu_open(&gpu, &error), error);
    print_message("%s, %s targets, against the %s kernel\n", gpu.properties.deviceName,
                  gpu.desc.bindless ? "bindless" : "pooled", mien_kernel_name(mien_kernel_best()));
    return 0;
}

int close_device(void **state) {
    (void)state;
    if (!gpu_close(&gpu, NULL)) {
        exit(EXIT_FAILURE); /* cmocka ignores a group's failed teardown */
    }
    return 0;
}

int expect_silence(void **state) {
    (void)state;
    return gpu_check_silent(&gpu, NULL) ? 0 : -1;
}

mien_vulkan *must_create(const mien_vulkan_desc *desc) {
    mien_error error;
    mien_vulkan *vulkan = mien_vulkan_create(desc, &error);
    assert_ok(vulkan, error);
    return vulkan;
}

static mien_vulkan_output *find_output(mien_vulkan_crowd_desc *desc, size_t output) {
    return output == PREVIOUS ? &desc->previous_positions
                              : mien_vulkan_crowd_output(desc, (mien_attribute)output);
}

static size_t element_bytes(size_t output) {
    return sizeof(float) * (output == PREVIOUS ? 3 : mien_attribute_width((mien_attribute)output));
}

/* Places outputs, from `*end`, in one vertex that has `gap` bytes after the second and the last. */
static void interleave(test_crowd *crowd, const size_t *outputs, size_t count, size_t gap,
                       VkDeviceSize *end) {
    VkDeviceSize stride = 0;
    for (size_t i = 0; i < count; i++) {
        find_output(&crowd->desc, outputs[i])->offset = *end + stride;
        stride += element_bytes(outputs[i]) + (i == 1 || i + 1 == count ? gap : 0);
    }
    VkDeviceSize instance_stride = crowd->vertex_count * stride + 5 * gap;
    for (size_t i = 0; i < count; i++) {
        find_output(&crowd->desc, outputs[i])->stride = stride;
        find_output(&crowd->desc, outputs[i])->instance_stride = instance_stride;
    }
    *end += crowd->desc.instance_count * instance_stride;
}

static VkDeviceSize lay_out(test_crowd *crowd, test_crowd_options options) {
    static const size_t scattered[OUTPUT_COUNT] = {MIEN_COLORS,   MIEN_POSITIONS, MIEN_TEXCOORDS,
                                                   MIEN_TANGENTS, PREVIOUS,       MIEN_NORMALS};
    mien_mesh_info info = mien_mesh_describe(crowd->source);
    size_t outputs[OUTPUT_COUNT], count = 0;
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        size_t output = options.layout == LAYOUT_SCATTERED ? scattered[i] : i;
        if (output == PREVIOUS ? options.previous
                               : info.has[output] && !(options.left_out >> output & 1)) {
            outputs[count++] = output;
        }
    }
    size_t gap = options.layout == LAYOUT_SCATTERED ? 4 : 0;
    size_t together = options.layout == LAYOUT_PLANES ? 1 : gap ? 4 : count;
    VkDeviceSize end = 69 * gap;
    for (size_t i = 0; i < count; i += together) {
        interleave(crowd, outputs + i, count - i < together ? count - i : together, gap, &end);
    }
    return end + 64;
}

test_crowd test_crowd_create(mien_vulkan *vulkan, const mien_mesh *source,
                             test_crowd_options options) {
    mien_error error;
    test_crowd crowd = {.source = source,
                        .vertex_count = mien_mesh_describe(source).vertex_count,
                        .desc = {.mesh = mien_vulkan_mesh_create(vulkan, source, &error),
                                 .instance_count = options.instance_count}};
    assert_ok(crowd.desc.mesh, error);
    VkDeviceSize size = lay_out(&crowd, options);
    assert_ok(gpu_buffer_create(&gpu, &crowd.buffer, size, true, &error), error);
    memset(crowd.buffer.bytes, UNTOUCHED, size);
    for (size_t i = 0; i < GPU_FRAMES; i++) {
        assert_ok(gpu_buffer_create(&gpu, &crowd.copies[i], size, true, &error), error);
    }
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        mien_vulkan_output *output = find_output(&crowd.desc, i);
        output->buffer = output->stride ? crowd.buffer.handle : VK_NULL_HANDLE;
        output->size = size;
    }
    crowd.handle = mien_vulkan_crowd_create(&crowd.desc, &error);
    assert_ok(crowd.handle, error);
    return crowd;
}

void test_crowd_destroy(test_crowd *crowd) {
    mien_vulkan_mesh_destroy(crowd->desc.mesh);
    gpu_buffer_destroy(&gpu, &crowd->buffer);
    for (size_t i = 0; i < GPU_FRAMES; i++) {
        gpu_buffer_destroy(&gpu, &crowd->copies[i]);
    }
}

void must_pose(const test_crowd *crowd, size_t first, const mien_job *jobs, size_t count) {
    mien_error error;
    assert_ok(mien_vulkan_pose(crowd->handle, first, jobs, count, &error), error);
}

/* The barriers cover only the outputs, so that they hide none that the library lacks. */
static void order_outputs(VkCommandBuffer commands, const test_crowd *crowd, bool before_frame) {
    VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                     .dstAccessMask = before_frame ? VK_ACCESS_SHADER_READ_BIT |
                                                                         VK_ACCESS_SHADER_WRITE_BIT
                                                                   : VK_ACCESS_TRANSFER_READ_BIT,
                                     .buffer = crowd->buffer.handle,
                                     .size = VK_WHOLE_SIZE};
    gpu.vkCmdPipelineBarrier(commands, before_frame ? DEVICE_WORK : compute,
                             before_frame ? compute : transfer, 0, 0, NULL, 1, &barrier, 0, NULL);
}

bool record_frame(mien_vulkan *vulkan, size_t slot, const test_crowd *crowds, size_t count,
                  mien_error *error) {
    VkCommandBuffer commands = gpu.frames[slot].commands;
    assert_ok(gpu_begin(&gpu, &gpu.frames[slot], error), *error);
    for (size_t i = 0; i < count; i++) {
        order_outputs(commands, &crowds[i], true);
    }
    bool recorded = mien_vulkan_record(vulkan, commands, error);
    for (size_t i = 0; i < count; i++) {
        VkBufferCopy all = {0, 0, crowds[i].buffer.size};
        order_outputs(commands, &crowds[i], false);
        gpu.vkCmdCopyBuffer(commands, crowds[i].buffer.handle, crowds[i].copies[slot].handle, 1,
                            &all);
    }
    gpu_barrier(&gpu, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT);
    return recorded;
}

void finish_frame(size_t slot) {
    mien_error error;
    assert_ok(gpu_submit(&gpu, &gpu.frames[slot], &error), error);
    assert_ok(gpu_wait(&gpu, &gpu.frames[slot], &error), error);
}

void run_frame(mien_vulkan *vulkan, const test_crowd *crowd) {
    mien_error error;
    assert_ok(record_frame(vulkan, 0, crowd, 1, &error), error);
    finish_frame(0);
}

mien_output read_output(const test_crowd *crowd, size_t slot, size_t instance, size_t output) {
    mien_vulkan_crowd_desc desc = crowd->desc;
    const mien_vulkan_output *at = find_output(&desc, output);
    unsigned char *data = crowd->copies[slot].bytes + at->offset + instance * at->instance_stride;
    return (mien_output){at->buffer ? data : NULL, crowd->vertex_count, at->stride};
}

/* The two sides add the same numbers in different orders. Scaling to length 1 magnifies that where
 * a pose nearly cancels a direction or flattens a joint. */
static float find_tolerance(const float *values, size_t count, mien_attribute attribute) {
    if (attribute == MIEN_NORMALS || attribute == MIEN_TANGENTS) {
        return 1e-3F;
    }
    float largest = 1;
    for (size_t i = 0; i < count; i++) {
        largest = fmaxf(largest, fabsf(values[i]));
    }
    return 2e-6F * largest;
}

void assert_output_matches_cpu(mien_output got, const mien_job *job, mien_attribute attribute) {
    mien_error error;
    assert_ok(mien_deform(job, &error), error);
    const float *want = mien_job_output(job, attribute).data;
    size_t width = mien_attribute_width(attribute);
    float tolerance = find_tolerance(want, got.count * width, attribute);
    for (size_t v = 0; v < got.count; v++) {
        const float *values = (const float *)got.data + v * got.stride / sizeof(float);
        for (size_t c = 0; c < width; c++) {
            require(fabsf(values[c] - want[v * width + c]) <= tolerance,
                    "attribute %d of vertex %zu has %.9g where the CPU has %.9g", (int)attribute, v,
                    (double)values[c], (double)want[v * width + c]);
        }
    }
}

void assert_matches_cpu(const test_crowd *crowd, size_t slot, size_t instance,
                        const mien_job *job) {
    for (mien_attribute a = MIEN_POSITIONS; a < MIEN_ATTRIBUTE_COUNT; a++) {
        mien_output got = read_output(crowd, slot, instance, a);
        if (got.data) {
            assert_output_matches_cpu(got, job, a);
        }
    }
}

void assert_rest_untouched(const test_crowd *crowd, size_t instance_count) {
    require(crowd->copies[0].bytes, "the copy is not mapped");
    for (size_t i = 0; i < instance_count * OUTPUT_COUNT; i++) {
        mien_output output = read_output(crowd, 0, i / OUTPUT_COUNT, i % OUTPUT_COUNT);
        for (size_t v = 0; output.data && v < output.count; v++) {
            memset((char *)output.data + v * output.stride, UNTOUCHED,
                   element_bytes(i % OUTPUT_COUNT));
        }
    }
    for (size_t i = 0; i < crowd->buffer.size; i++) {
        require(crowd->copies[0].bytes[i] == UNTOUCHED, "byte %zu was written", i);
    }
}
