/* The pool's memory and descriptors. */
#include "gpu/vulkan/pool.h"

#include "base/checked.h"
#include "base/error.h"

#include <inttypes.h>

enum {
    DEFAULT_BUDGET = 64 << 20,
    SMALLEST_SLAB_SHIFT = 14,
    USUAL_SLAB_SHIFT = 20,
    DEFAULT_FRAMES = 2
};

/* Addresses are 32-bit numbers of words. */
#define LARGEST_BUDGET ((VkDeviceSize)sizeof(uint32_t) << 32)

static bool count_descriptors(const VkPhysicalDeviceLimits *limits, uint32_t *slabs,
                              mien_error *error) {
    size_t buffers = mien_size_min(
        mien_size_min(limits->maxPerStageDescriptorStorageBuffers, limits->maxPerStageResources),
        limits->maxDescriptorSetStorageBuffers);
    if (buffers <= VULKAN_BINDINGS) {
        return MIEN_FAIL(error, MIEN_ERROR_LIMIT,
                         "the device gives a shader %zu storage buffers, and %u are needed",
                         buffers, VULKAN_BINDINGS + 1);
    }
    *slabs = (uint32_t)mien_size_min(buffers - VULKAN_BINDINGS, VULKAN_MOST_SLABS);
    return true;
}

/* Slabs are 4 MiB, as a shader is quicker with few descriptors; or a quarter of a small budget; or
 * as large as they must be for the array to hold them. */
static bool plan_slabs(vulkan_pool *pool, const mien_vulkan_desc *desc, mien_error *error) {
    VkDeviceSize budget = desc->budget ? desc->budget : DEFAULT_BUDGET;
    if (budget < VULKAN_PAGE_BYTES || budget > LARGEST_BUDGET) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT,
                         "a budget of %" PRIu64 " bytes is not between 4 KiB and 16 GiB", budget);
    }
    uint32_t slabs;
    if (!count_descriptors(&pool->device->limits, &slabs, error)) {
        return false;
    }
    pool->budget_pages = (size_t)(budget / VULKAN_PAGE_BYTES);
    uint64_t words = (uint64_t)pool->budget_pages * VULKAN_PAGE_WORDS;
    pool->slab_shift = SMALLEST_SLAB_SHIFT;
    while (pool->slab_shift < USUAL_SLAB_SHIFT && (uint64_t)4 << pool->slab_shift < words) {
        pool->slab_shift++;
    }
    while ((uint64_t)(desc->bindless ? slabs : 1) << pool->slab_shift < words) {
        pool->slab_shift++;
    }
    pool->slab_limit = (uint32_t)((words - 1) >> pool->slab_shift) + 1;
    uint64_t slab_words = pool->slab_limit == 1 ? words : (uint64_t)1 << pool->slab_shift;
    return mien_vulkan_check_range(pool->device, slab_words * sizeof(uint32_t),
                                   "with this budget, a buffer of targets", error);
}

static bool create_layout(vulkan_pool *pool, bool bindless, mien_error *error) {
    const vulkan_device *device = pool->device;
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, pool->slab_limit,
                                            VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    /* So that a new mesh can add slabs while frames are in flight. */
    VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                     VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL, 1, &flags};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            bindless ? &flags_info : NULL, 0, 1, &binding};
    VkDescriptorSetLayout layout;
    VkResult result =
        device->CreateDescriptorSetLayout(device->handle, &info, device->callbacks, &layout);
    pool->layout = result == VK_SUCCESS ? layout : VK_NULL_HANDLE;
    return mien_vulkan_check(result, "vkCreateDescriptorSetLayout", error);
}

static size_t pages_in_next_slab(const vulkan_pool *pool) {
    return mien_size_min((size_t)(((uint64_t)1 << pool->slab_shift) / VULKAN_PAGE_WORDS),
                         pool->budget_pages - pool->page_count);
}

static bool add_slab(vulkan_pool *pool, mien_arena *arena, mien_error *error) {
    size_t pages = pages_in_next_slab(pool);
    uint32_t *free_pages = mien_arena_grow(arena, pool->free_pages, &pool->free_capacity,
                                           pool->page_count + pages, sizeof(uint32_t), error);
    if (!free_pages) {
        return false;
    }
    pool->free_pages = free_pages;
    vulkan_buffer *slab = &pool->slabs[pool->slab_count];
    if (!mien_vulkan_buffer_create(pool->device, slab, pages * VULKAN_PAGE_WORDS,
                                   MIEN_VULKAN_STATIC, error)) {
        mien_vulkan_buffer_destroy(pool->device, slab);
        return false;
    }
    mien_vulkan_set_write(pool->device, &pool->set, 0, pool->slab_count++, vulkan_whole(slab));
    pool->page_count += pages;
    /* The lowest on top, so that neighbouring pages are copied together. */
    for (size_t i = 1; i <= pages; i++) {
        free_pages[pool->free_count++] = (uint32_t)(pool->page_count - i);
    }
    pool->counters.pool_bytes += pages * VULKAN_PAGE_BYTES;
    return true;
}

bool mien_vulkan_pool_grow(vulkan_pool *pool, mien_arena *arena, size_t pages, mien_error *error) {
    while (pool->page_count < mien_size_min(pages, pool->budget_pages)) {
        if (!add_slab(pool, arena, error)) {
            return false;
        }
    }
    return true;
}

bool mien_vulkan_pool_create(vulkan_pool *pool, mien_arena *arena, const vulkan_device *device,
                             const mien_vulkan_desc *desc, mien_error *error) {
    pool->device = device;
    pool->frames_in_flight = desc->frames_in_flight ? desc->frames_in_flight : DEFAULT_FRAMES;
    vulkan_list_init(&pool->resident);
    vulkan_list_init(&pool->prefetches);
    return plan_slabs(pool, desc, error) && create_layout(pool, desc->bindless, error) &&
           mien_vulkan_set_create(device, &pool->set, pool->layout, pool->slab_limit, error) &&
           mien_vulkan_pool_grow(pool, arena, desc->bindless ? 0 : pool->budget_pages, error);
}

void mien_vulkan_pool_destroy(vulkan_pool *pool) {
    const vulkan_device *device = pool->device;
    mien_vulkan_set_destroy(device, &pool->set);
    device->DestroyDescriptorSetLayout(device->handle, pool->layout, device->callbacks);
    for (uint32_t i = 0; i < pool->slab_count; i++) {
        mien_vulkan_buffer_destroy(device, &pool->slabs[i]);
    }
}
