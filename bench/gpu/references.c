/* The textbook shader and the floor. All that they read is in device memory before timing. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

#include <floor_spirv.h>
#include <textbook_spirv.h>

enum { INVOCATIONS = 256, FLOOR_COLUMNS = 1024 };

typedef struct reference_constants {
    uint32_t vertex_count, instance_count, target_count, joint_count, influence_count;
    uint32_t instances_first;
} reference_constants;

typedef struct weighted_index {
    uint32_t index;
    float weight;
} weighted_index;

static VkPipeline compile(bench *run, const uint32_t *code, size_t size) {
    const vulkan_gpu *gpu = run->gpu;
    VkShaderModuleCreateInfo source = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size,
                                       code};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = run->layout};
    must_succeed(run, GPU_CALL(gpu, vkCreateShaderModule)(gpu->desc.device, &source, NULL,
                                                          &info.stage.module));
    VkPipeline pipeline;
    must_succeed(run, GPU_CALL(gpu, vkCreateComputePipelines)(gpu->desc.device, VK_NULL_HANDLE, 1,
                                                              &info, NULL, &pipeline));
    GPU_CALL(gpu, vkDestroyShaderModule)(gpu->desc.device, info.stage.module, NULL);
    return pipeline;
}

static void create_layouts(bench *run) {
    const vulkan_gpu *gpu = run->gpu;
    VkDevice device = gpu->desc.device;
    VkDescriptorSetLayoutBinding bindings[BUFFER_COUNT];
    for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
        bindings[i] =
            (VkDescriptorSetLayoutBinding){.binding = i,
                                           .descriptorCount = 1,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                           .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    }
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           NULL, 0, BUFFER_COUNT, bindings};
    must_succeed(run,
                 GPU_CALL(gpu, vkCreateDescriptorSetLayout)(device, &set, NULL, &run->set_layout));
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(reference_constants)};
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &run->set_layout, 1, &range};
    must_succeed(run, GPU_CALL(gpu, vkCreatePipelineLayout)(device, &layout, NULL, &run->layout));
    uint32_t sets = (uint32_t)run->part_count + 1;
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets * BUFFER_COUNT};
    VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, sets, 1, &size};
    must_succeed(run, GPU_CALL(gpu, vkCreateDescriptorPool)(device, &pool, NULL, &run->sets));
}

/* Copies the start of the transfer buffer. */
static void send(bench *run, const gpu_buffer *buffer) {
    VkBufferCopy region = {0, 0, buffer->size};
    run->gpu->vkCmdCopyBuffer(begin_commands(run), run->transfer.handle, buffer->handle, 1,
                              &region);
    finish_commands(run);
}

static void send_shapes(bench *run, const bench_part *part) {
    size_t count = part->info.vertex_count;
    float *planes = reserve_transfer(run, part->buffers[SHAPES].size);
    float *values = must_allocate(run, 3 * count, sizeof(float));
    for (size_t shape = 0; shape <= part->info.target_count; shape++) {
        for (mien_attribute a = MIEN_POSITIONS; a <= MIEN_NORMALS; a++, planes += 3 * count) {
            float step = 1;
            if (shape == 0) {
                mien_mesh_read_base(part->mesh, a, 0, count, values);
            } else {
                mien_mesh_read_deltas(part->mesh, shape - 1, a, 0, count, values);
                step = mien_mesh_target(part->mesh, shape - 1).deltas[a].step;
            }
            for (size_t i = 0; i < 3 * count; i++) {
                planes[i % 3 * count + i / 3] = values[i] * step;
            }
        }
    }
    free(values);
    send(run, &part->buffers[SHAPES]);
}

static void send_influences(bench *run, const bench_part *part) {
    size_t width = part->info.influence_count, count = part->info.vertex_count;
    weighted_index *influences = reserve_transfer(run, part->buffers[INFLUENCES].size);
    uint16_t *joints = must_allocate(run, width * count, sizeof(uint16_t));
    float *weights = must_allocate(run, width * count, sizeof(float));
    mien_mesh_read_influences(part->mesh, 0, count, joints, weights);
    for (size_t i = 0; i < width * count; i++) {
        influences[i % width * count + i / width] = (weighted_index){joints[i], weights[i]};
    }
    free(joints);
    free(weights);
    send(run, &part->buffers[INFLUENCES]);
}

static void create_inputs(bench *run, bench_part *part) {
    const vulkan_gpu *gpu = run->gpu;
    size_t shapes = part->info.target_count + 1, vertices = part->info.vertex_count;
    size_t sizes[BUFFER_COUNT] = {
        [SHAPES] = shapes * vertices * VERTEX_BYTES,
        [INFLUENCES] = part->info.influence_count * vertices * sizeof(weighted_index),
        [LISTS] = run->instance_count * shapes * sizeof(weighted_index),
        [JOINTS] = run->instance_count * part->joint_count * 12 * sizeof(float)};
    VkDescriptorBufferInfo ranges[BUFFER_COUNT];
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        must(run, sizes[i] <= gpu->properties.limits.maxStorageBufferRange ||
                      gpu_fail(&run->error, MIEN_ERROR_LIMIT,
                               "the textbook shader's inputs do not fit this device", NULL));
        must(run, i == OUTPUT ||
                      gpu_buffer_create(gpu, &part->buffers[i], sizes[i], false, &run->error));
        ranges[i] = (VkDescriptorBufferInfo){part->buffers[i].handle, 0, VK_WHOLE_SIZE};
    }
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        run->sets, 1, &run->set_layout};
    must_succeed(run, GPU_CALL(gpu, vkAllocateDescriptorSets)(gpu->desc.device, &info, &part->set));
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = part->set,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .descriptorCount = BUFFER_COUNT,
                                  .pBufferInfo = ranges};
    GPU_CALL(gpu, vkUpdateDescriptorSets)(gpu->desc.device, 1, &write, 0, NULL);
}

void references_create(bench *run) {
    create_layouts(run);
    run->textbook = compile(run, textbook_spirv, sizeof textbook_spirv);
    run->floor = compile(run, floor_spirv, sizeof floor_spirv);
    for (size_t p = 0; p < run->part_count; p++) {
        create_inputs(run, &run->parts[p]);
        send_shapes(run, &run->parts[p]);
        send_influences(run, &run->parts[p]);
    }
}

void references_destroy(bench *run) {
    const vulkan_gpu *gpu = run->gpu;
    GPU_CALL(gpu, vkDestroyPipeline)(gpu->desc.device, run->textbook, NULL);
    GPU_CALL(gpu, vkDestroyPipeline)(gpu->desc.device, run->floor, NULL);
    GPU_CALL(gpu, vkDestroyPipelineLayout)(gpu->desc.device, run->layout, NULL);
    GPU_CALL(gpu, vkDestroyDescriptorPool)(gpu->desc.device, run->sets, NULL);
    GPU_CALL(gpu, vkDestroyDescriptorSetLayout)(gpu->desc.device, run->set_layout, NULL);
}

static void send_lists(bench *run, const bench_part *part) {
    weighted_index *list = reserve_transfer(run, part->buffers[LISTS].size);
    for (size_t i = 0; i < run->instance_count; i++, list += part->info.target_count + 1) {
        uint32_t count = 0;
        for (uint32_t t = 0; t < part->info.target_count; t++) {
            if (part->jobs[i].weights[t] != 0) {
                list[++count] = (weighted_index){t, part->jobs[i].weights[t]};
            }
        }
        list[0].index = count;
    }
    send(run, &part->buffers[LISTS]);
}

static void send_joints(bench *run, const bench_part *part) {
    float *rows = reserve_transfer(run, part->buffers[JOINTS].size);
    for (size_t i = 0; i < run->instance_count * part->joint_count * 12; i++) {
        rows[i] = part->joints[i / 12 * 16 + i % 4 * 4 + i % 12 / 4];
    }
    send(run, &part->buffers[JOINTS]);
}

void references_pose(bench *run) {
    for (size_t p = 0; p < run->part_count; p++) {
        send_lists(run, &run->parts[p]);
        send_joints(run, &run->parts[p]);
    }
}

static uint32_t count_groups(size_t invocations, size_t size) {
    return (uint32_t)((invocations + size - 1) / size);
}

void references_record(bench *run, bench_method method, VkCommandBuffer commands) {
    const vulkan_gpu *gpu = run->gpu;
    VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    VkPipeline pipeline = method == METHOD_FLOOR ? run->floor : run->textbook;
    GPU_CALL(gpu, vkCmdBindPipeline)(commands, compute, pipeline);
    for (size_t p = 0; p < run->part_count; p++) {
        const bench_part *part = &run->parts[p];
        reference_constants sizes = {
            (uint32_t)part->info.vertex_count,    (uint32_t)run->instance_count,
            (uint32_t)part->info.target_count,    (uint32_t)part->joint_count,
            (uint32_t)part->info.influence_count, method == METHOD_TEXTBOOK_TURNED};
        uint32_t groups[2] = {count_groups(sizes.vertex_count, INVOCATIONS), sizes.instance_count};
        if (method == METHOD_FLOOR) {
            uint32_t all = count_groups(part->buffers[OUTPUT].size, INVOCATIONS * 16);
            groups[1] = count_groups(all, FLOOR_COLUMNS);
            groups[0] = count_groups(all, groups[1]);
        }
        PFN_vkCmdBindDescriptorSets bind = GPU_CALL(gpu, vkCmdBindDescriptorSets);
        PFN_vkCmdPushConstants push = GPU_CALL(gpu, vkCmdPushConstants);
        PFN_vkCmdDispatch dispatch = GPU_CALL(gpu, vkCmdDispatch);
        bind(commands, compute, run->layout, 0, 1, &part->set, 0, NULL);
        push(commands, run->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof sizes, &sizes);
        dispatch(commands, groups[sizes.instances_first], groups[!sizes.instances_first], 1);
    }
}
