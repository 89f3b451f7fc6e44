/* One target in the shader's format (shaders/format.h), in host memory. Its addresses count from
 * its own start, and are translated as it is uploaded. */
#ifndef MIEN_SRC_GPU_VULKAN_IMAGE_H
#define MIEN_SRC_GPU_VULKAN_IMAGE_H

#include "base/arena.h"
#include "gpu/vulkan/shaders/format.h"
#include "mien/mesh.h"

/* A segment's table, cut to the blocks from the first to the last that the target moves. */
typedef struct vulkan_table {
    uint32_t address;
    uint16_t first_block, block_count;
} vulkan_table;

typedef struct vulkan_image {
    uint32_t *words;
    size_t word_count;
    vulkan_table *tables;
    size_t table_count;
} vulkan_image;

static inline size_t vulkan_divide_up(size_t count, size_t unit) {
    return count / unit + (count % unit != 0);
}

bool mien_vulkan_image_create(mien_arena *arena, const mien_mesh *mesh, size_t target,
                              vulkan_image *image, mien_error *error);

bool mien_vulkan_image_moves(const vulkan_image *image, size_t block);

#endif
