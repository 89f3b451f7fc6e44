#include "gpu/vulkan/objects.h"

#include "base/error.h"

enum { MOST_FRAMES = 64 };

mien_vulkan *mien_vulkan_create(const mien_vulkan_desc *desc, mien_error *error) {
    if (!desc || desc->frames_in_flight > MOST_FRAMES) {
        mien_error_set(error, MIEN_ERROR_ARGUMENT,
                       "a description with at most %d frames in flight is required", MOST_FRAMES);
        return NULL;
    }
    mien_arena arena = mien_arena_make(desc->host);
    mien_vulkan *vulkan = mien_arena_allocate(&arena, 1, sizeof *vulkan, error);
    if (!vulkan || !mien_vulkan_device_open(&vulkan->device, desc, error)) {
        mien_arena_free(&arena);
        return NULL;
    }
    vulkan->arena = arena;
    vulkan_list_init(&vulkan->meshes);
    if (!mien_vulkan_pool_create(&vulkan->pool, &vulkan->arena, &vulkan->device, desc, error) ||
        !mien_vulkan_pipelines_create(&vulkan->pipelines, &vulkan->pool, desc, error)) {
        mien_vulkan_destroy(vulkan);
        return NULL;
    }
    return vulkan;
}

void mien_vulkan_destroy(mien_vulkan *vulkan) {
    if (!vulkan) {
        return;
    }
    for (mien_vulkan_mesh *mesh; (mesh = vulkan_list_first(&vulkan->meshes));) {
        mien_vulkan_mesh_destroy(mesh);
    }
    mien_vulkan_pipelines_destroy(&vulkan->pipelines, &vulkan->device);
    mien_vulkan_pool_destroy(&vulkan->pool);
    mien_arena_free(&vulkan->arena);
}

mien_vulkan_counters mien_vulkan_count(const mien_vulkan *vulkan) {
    return vulkan ? vulkan->pool.counters : (mien_vulkan_counters){0};
}
