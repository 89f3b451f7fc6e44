#include "gpu/vulkan/pipeline.h"

#include "base/checked.h"

#include <string.h>

#include <mien_vulkan_bindless_spirv.h>
#include <mien_vulkan_pooled_spirv.h>

/* On an H100 the workgroups of one multiprocessor have 32 KiB between them, and three are wanted.
 * Wide vertices go past this, but never past the device's limit. */
enum { SHARED_BYTES = 32768 / 3 };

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

static void count_widths(vulkan_variant *variant) {
    for (mien_attribute a = MIEN_POSITIONS; a < MIEN_ATTRIBUTE_COUNT; a++) {
        variant->written_width += variant->written >> a & 1 ? (uint32_t)mien_attribute_width(a) : 0;
        if (variant->moved >> a & 1) {
            variant->moved_count++;
            variant->moved_width += (uint32_t)mien_delta_width(a);
        }
    }
    if (!variant->moved) { /* a shader's arrays cannot be empty */
        variant->moved_count = variant->moved_width = 1;
    }
}

/* Sizes the tile for its two uses in deform.comp, and returns its bytes. */
static size_t size_tile(vulkan_variant *variant) {
    bool lone = variant->group == 1;
    size_t teams = lone ? 1 : variant->teams;
    size_t morphing = teams * (VULKAN_BLOCK * variant->moved_width + (lone ? 0 : variant->group)) +
                      (size_t)variant->pass_words * 32 * (1 + 4 * variant->moved_count);
    size_t palette = variant->placed ? 4 * VULKAN_BLOCK : 0;
    size_t writing =
        (teams + 1) * VULKAN_BLOCK * variant->written_width + teams * palette + variant->group;
    variant->tile_words = (uint32_t)mien_size_max(morphing, writing);
    return variant->tile_words * sizeof(uint32_t);
}

/* The numbers were tuned on NVIDIA Hopper. With four teams, any variant fits any device. */
static void choose_shape(vulkan_variant *variant, const VkPhysicalDeviceLimits *limits,
                         uint32_t mask_words, bool many) {
    bool roomy =
        limits->maxComputeWorkGroupInvocations >= 256 && limits->maxComputeWorkGroupSize[0] >= 256;
    if (many) {
        variant->teams = roomy && !variant->placed && variant->written_width <= 6 ? 8 : 4;
        variant->batch = variant->moved_width > 6 ? 4 : 8;
    } else {
        variant->teams = roomy && variant->moved_width > 4 ? 6 : 4;
        variant->batch = 1;
    }
    variant->pass_words = (uint32_t)mien_size_max(mien_size_min(mask_words, 4), 1);
    variant->invocations = variant->teams * VULKAN_BLOCK;
    variant->group = many ? variant->teams * variant->batch : 1;
    while (size_tile(variant) > SHARED_BYTES && variant->pass_words > 1) {
        variant->pass_words--;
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
    count_widths(&variant);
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
    *shape = (vulkan_shape){pipeline->handle, variant.placed, variant.group};
    return true;
}
