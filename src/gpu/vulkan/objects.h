/* The three public objects. */
#ifndef MIEN_SRC_GPU_VULKAN_OBJECTS_H
#define MIEN_SRC_GPU_VULKAN_OBJECTS_H

#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/pool.h"

struct mien_vulkan {
    mien_arena arena;
    vulkan_device device;
    vulkan_pool pool;
    vulkan_pipelines pipelines;
    vulkan_link meshes;
};

struct mien_vulkan_mesh {
    vulkan_link link;
    mien_arena arena;
    mien_vulkan *vulkan;
    const mien_mesh *source;
    mien_mesh_info info;
    size_t block_count;
    uint32_t present, moved, exact; /* a bit for each attribute */

    vulkan_target *targets;
    size_t page_count;

    /* The joints that move a vertex. Influences and poses count these, not the skin's. */
    uint16_t *joints;
    size_t joint_count;

    /* Steps, masks, base vertices and influences. */
    vulkan_buffer buffer;
    size_t word_count;
    uint64_t sent_in; /* the frame that copies it, or 0 */
    vulkan_constants constants;

    vulkan_link crowds;
};

typedef struct vulkan_instance {
    bool posed;
    bool placed, skinned; /* its pose has a transform or joints; it has joints */
    bool written;         /* the output holds a pose that the next one moves on from */
    bool changed;         /* since it was written */
    bool in_motion;       /* its previous positions differ from its positions */
} vulkan_instance;

struct mien_vulkan_crowd {
    vulkan_link link;
    mien_arena arena;
    mien_vulkan_mesh *mesh;
    bool keeps_previous;

    size_t instance_count;
    vulkan_instance *instances;
    float *weights;  /* the mesh's target count for each instance */
    float *matrices; /* for each instance, three rows of four for each of constants.joint_count */

    /* The frame being recorded: the instances that it deforms, and each group's active targets. */
    uint32_t *slots;
    size_t slot_count;
    uint32_t *actives;
    const vulkan_shape *shape;
    mien_vulkan_crowd *next_busy;

    /* The last two have no pipeline if `few` takes the whole crowd. `many_in_place` is for frames
     * in which no instance has a matrix, and a skinned mesh has none. */
    vulkan_shape few, many, many_in_place;
    vulkan_constants constants;
    vulkan_buffer frames; /* a part for each frame in flight */
    size_t frame_words;
    vulkan_set set;
};

/* Checks the outputs, and fills in their share of a crowd's variant, constants and descriptors. */
bool mien_vulkan_lay_out(const mien_vulkan_crowd_desc *desc, size_t instance_count,
                         vulkan_variant *variant, vulkan_constants *constants,
                         VkDescriptorBufferInfo ranges[VULKAN_OUTPUTS], mien_error *error);

/* Places the parts of a frame from word `start` for `slot_count` instances. Returns the end. */
size_t mien_vulkan_place_frame(const vulkan_shape *shape, size_t slot_count, size_t start,
                               vulkan_constants *constants);

enum {
    VULKAN_MATRIX_FLOATS = 12,
    VULKAN_FEW = 3 /* up to this many instances are quicker with a workgroup each */
};

#endif
