/* The shader's pipelines: one for each kind of mesh, output layout and shape of workgroup. */
#ifndef MIEN_SRC_GPU_VULKAN_PIPELINE_H
#define MIEN_SRC_GPU_VULKAN_PIPELINE_H

#include "gpu/vulkan/pool.h"

/* The specialisation constants, in the order of shaders/interface.glsl, which explains them. */
typedef struct vulkan_variant {
    uint32_t invocations, teams, group, batch, vector, placed, pass_words, tile_words;
    uint32_t slabs, slab_shift;
    uint32_t present, written, moved, exact;
    uint32_t moved_count, moved_width, written_width, skinned;
    uint32_t strides[VULKAN_OUTPUTS];
    uint32_t runs[MIEN_ATTRIBUTE_COUNT];
} vulkan_variant;

/* The push constants, likewise. */
typedef struct vulkan_constants {
    uint32_t vertex_count, target_count, mask_words, joint_count;
    uint32_t masks, base, skin;
    uint32_t actives, weights, tables, slots, matrices;
    uint32_t slot_count, first_block, first_group;
    uint32_t offsets[VULKAN_OUTPUTS], instance_strides[VULKAN_OUTPUTS];
} vulkan_constants;

_Static_assert(sizeof(vulkan_constants) <= 128, "devices need not have more push constants");

typedef struct vulkan_pipelines {
    const vulkan_pool *pool;
    VkPipelineCache cache;
    VkShaderModule shader;
    VkDescriptorSetLayout crowd_layout;
    VkPipelineLayout layout;
    struct vulkan_pipeline *first;
} vulkan_pipelines;

/* `pipelines` starts zeroed, and can be destroyed even if this fails. */
bool mien_vulkan_pipelines_create(vulkan_pipelines *pipelines, const vulkan_pool *pool,
                                  const mien_vulkan_desc *desc, mien_error *error);
void mien_vulkan_pipelines_destroy(const vulkan_pipelines *pipelines, const vulkan_device *device);

typedef struct vulkan_shape {
    VkPipeline pipeline;
    bool placed;
    size_t group; /* instances in a workgroup */
} vulkan_shape;

/* Finds or compiles the pipeline for a variant of which the mesh's and the outputs' parts, and
 * `placed`, are filled in. The shape for `many` instances shares more work; the other, for one,
 * finishes sooner. */
bool mien_vulkan_find_shape(vulkan_pipelines *pipelines, mien_arena *arena, vulkan_variant variant,
                            uint32_t mask_words, bool many, vulkan_shape *shape, mien_error *error);

#endif
