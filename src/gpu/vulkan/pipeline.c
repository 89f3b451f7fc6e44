#include "gpu/vulkan/pipeline.h"

#include "base/checked.h"

#include <string.h>

#include <mien_vulkan_bindless_spirv.h>
#include <mien_vulkan_pooled_spirv.h>

struct vulkan_pipeline {
    vulkan_variant variant;
    VkPipeline handle;
    struct vulkan_pipeline *next;
};

static bool create_shader(vulkan_pipelines *pipelines, bool bindless, mien_error *error) {
    const vulkan_device *device = pipelines->pool->device;
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = bindless ? sizeof mien_vulkan_bindless_spirv : sizeof mien_vulkan_pooled_spirv,
        .pCode = bindless ? mien_vulkan_bindless_spirv : mien_vulkan_pooled_spirv};
    VkShaderModule shader;
    VkResult result = device->CreateShaderModule(device->handle, &info, device->callbacks, &shader);
    pipelines->shader = result == VK_SUCCESS ? shader : VK_NULL_HANDLE;
    return mien_vulkan_check(result, "vkCreateShaderModule", error);
}

static bool create_crowd_layout(vulkan_pipelines *pipelines, mien_error *error) {
    const vulkan_device *device = pipelines->pool->device;
    VkDescriptorSetLayoutBinding bindings[VULKAN_BINDINGS];
    for (uint32_t i = 0; i < VULKAN_BINDINGS; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            NULL, 0, VULKAN_BINDINGS, bindings};
    VkDescriptorSetLayout layout;
    VkResult result =
        device->CreateDescriptorSetLayout(device->handle, &info, device->callbacks, &layout);
    pipelines->crowd_layout = result == VK_SUCCESS ? layout : VK_NULL_HANDLE;
    return mien_vulkan_check(result, "vkCreateDescriptorSetLayout", error);
}

static bool create_pipeline_layout(vulkan_pipelines *pipelines, mien_error *error) {
    const vulkan_device *device = pipelines->pool->device;
    VkDescriptorSetLayout sets[] = {pipelines->pool->layout, pipelines->crowd_layout};
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(vulkan_constants)};
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 2, sets, 1, &range};
    VkPipelineLayout layout;
    VkResult result =
        device->CreatePipelineLayout(device->handle, &info, device->callbacks, &layout);
    pipelines->layout = result == VK_SUCCESS ? layout : VK_NULL_HANDLE;
    return mien_vulkan_check(result, "vkCreatePipelineLayout", error);
}

bool mien_vulkan_pipelines_create(vulkan_pipelines *pipelines, const vulkan_pool *pool,
                                  const mien_vulkan_desc *desc, mien_error *error) {
    pipelines->pool = pool;
    pipelines->cache = desc->pipeline_cache;
    return create_shader(pipelines, desc->bindless, error) &&
           create_crowd_layout(pipelines, error) && create_pipeline_layout(pipelines, error);
}

void mien_vulkan_pipelines_destroy(const vulkan_pipelines *pipelines, const vulkan_device *device) {
    for (const struct vulkan_pipeline *each = pipelines->first; each; each = each->next) {
        device->DestroyPipeline(device->handle, each->handle, device->callbacks);
    }
    device->DestroyPipelineLayout(device->handle, pipelines->layout, device->callbacks);
    device->DestroyDescriptorSetLayout(device->handle, pipelines->crowd_layout, device->callbacks);
    device->DestroyShaderModule(device->handle, pipelines->shader, device->callbacks);
}

static void count_moved(vulkan_variant *variant) {
    for (mien_attribute a = MIEN_POSITIONS; a < MIEN_ATTRIBUTE_COUNT; a++) {
        if (variant->moved >> a & 1) {
            variant->moved_count++;
            variant->moved_width += (uint32_t)mien_delta_width(a);
        }
    }
    if (!variant->moved) { /* a shader's arrays cannot be empty */
        variant->moved_count = variant->moved_width = 1;
    }
}

/* Sizes the tile, and returns the bytes of all the shader's shared arrays. */
static size_t size_shared_memory(vulkan_variant *variant) {
    size_t written = 0;
    for (mien_attribute a = MIEN_POSITIONS; a < MIEN_ATTRIBUTE_COUNT; a++) {
        written += variant->written >> a & 1 ? mien_attribute_width(a) : 0;
    }
    size_t team_words =
        mien_size_max((size_t)variant->team_rows * variant->moved_width, variant->round * written);
    variant->tile_words = (uint32_t)team_words * variant->invocations;
    size_t group = (size_t)variant->teams * variant->batch;
    size_t listed = (size_t)variant->pass_words * 32 * (1 + 4 * variant->moved_count);
    size_t weights = group * variant->teams * variant->team_rows;
    return (variant->tile_words + listed + weights + group) * sizeof(uint32_t);
}

/* The numbers were tuned on an H100. Every device fits the smallest that this falls back to. */
static void choose_shape(vulkan_variant *variant, const VkPhysicalDeviceLimits *limits,
                         uint32_t mask_words, bool many) {
    bool wide = limits->maxComputeWorkGroupInvocations >= 256 &&
                limits->maxComputeWorkGroupSize[0] >= 256 &&
                limits->maxComputeSharedMemorySize >= 32768;
    variant->teams = wide && !many ? 8 : 4;
    variant->batch = !many ? 1 : variant->moved_width <= 6 ? 8 : 4;
    variant->round = many ? 2 : 1;
    variant->team_rows = 4;
    variant->pass_words = (uint32_t)mien_size_max(mien_size_min(mask_words, 4), 1);
    /*TUNE*/
    variant->invocations = variant->teams * VULKAN_BLOCK;

    size_t room = mien_size_min(limits->maxComputeSharedMemorySize, 32768);
    while (size_shared_memory(variant) > room && variant->team_rows > 1) {
        variant->team_rows--;
    }
    if (size_shared_memory(variant) > room) {
        variant->round = variant->pass_words = 1;
        size_shared_memory(variant);
    }
}

static bool compile(const vulkan_pipelines *pipelines, struct vulkan_pipeline *pipeline,
                    mien_error *error) {
    enum { CONSTANTS = sizeof(vulkan_variant) / sizeof(uint32_t) };
    VkSpecializationMapEntry entries[CONSTANTS];
    for (uint32_t i = 0; i < CONSTANTS; i++) {
        entries[i] =
            (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
    }
    VkSpecializationInfo constants = {CONSTANTS, entries, sizeof(vulkan_variant),
                                      &pipeline->variant};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0,
                  VK_SHADER_STAGE_COMPUTE_BIT, pipelines->shader, "main", &constants},
        .layout = pipelines->layout};
    const vulkan_device *device = pipelines->pool->device;
    return mien_vulkan_check(device->CreateComputePipelines(device->handle, pipelines->cache, 1,
                                                            &info, device->callbacks,
                                                            &pipeline->handle),
                             "vkCreateComputePipelines", error);
}

bool mien_vulkan_find_shape(vulkan_pipelines *pipelines, mien_arena *arena, vulkan_variant variant,
                            uint32_t mask_words, bool many, vulkan_shape *shape,
                            mien_error *error) {
    variant.slabs = pipelines->pool->slab_limit;
    variant.slab_shift = pipelines->pool->slab_shift;
    count_moved(&variant);
    choose_shape(&variant, &pipelines->pool->device->limits, mask_words, many);

    struct vulkan_pipeline *pipeline = pipelines->first;
    while (pipeline && memcmp(&pipeline->variant, &variant, sizeof variant) != 0) {
        pipeline = pipeline->next;
    }
    if (!pipeline) {
        struct vulkan_pipeline fresh = {.variant = variant, .next = pipelines->first};
        pipeline = mien_arena_copy(arena, &fresh, 1, sizeof fresh, error);
        if (!pipeline || !compile(pipelines, pipeline, error)) {
            return false;
        }
        pipelines->first = pipeline;
    }
    *shape = (vulkan_shape){pipeline->handle, (size_t)variant.teams * variant.batch};
    return true;
}
