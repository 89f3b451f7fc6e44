/* Making crowds, and keeping their poses. */
#include "gpu/vulkan/objects.h"

#include "base/checked.h"
#include "base/error.h"
#include "base/matrix.h"

#include <string.h>

static bool create_shapes(mien_vulkan_crowd *crowd, vulkan_variant variant, mien_error *error) {
    const mien_vulkan_mesh *mesh = crowd->mesh;
    mien_vulkan *vulkan = mesh->vulkan;
    variant.present = mesh->present;
    variant.moved = mesh->moved & variant.written;
    variant.exact = mesh->exact & variant.written;
    variant.skinned = mesh->joint_count != 0;
    vulkan_shape *shapes[] = {&crowd->few, &crowd->many, &crowd->many_in_place};
    size_t count = crowd->instance_count <= VULKAN_FEW ? 1 : variant.skinned ? 2 : 3;
    for (size_t i = 0; i < count; i++) {
        variant.placed = shapes[i] != &crowd->many_in_place;
        if (!mien_vulkan_find_shape(&vulkan->pipelines, &vulkan->arena, variant,
                                    mesh->constants.mask_words, i > 0, shapes[i], error)) {
            return false;
        }
    }
    return true;
}

static bool create_frames(mien_vulkan_crowd *crowd, mien_error *error) {
    const mien_vulkan *vulkan = crowd->mesh->vulkan;
    vulkan_constants scratch = crowd->constants;
    const vulkan_shape *shapes[] = {&crowd->few, &crowd->many, &crowd->many_in_place};
    for (size_t i = 0; i < 3 && shapes[i]->pipeline; i++) {
        size_t slots = mien_size_min(crowd->instance_count, i == 0 ? VULKAN_FEW : SIZE_MAX);
        crowd->frame_words = mien_size_max(crowd->frame_words,
                                           mien_vulkan_place_frame(shapes[i], slots, 0, &scratch));
    }
    size_t words = mien_size_mul(crowd->frame_words, vulkan->pool.frames_in_flight);
    if (!mien_vulkan_check_range(&vulkan->device, mien_size_mul(words, sizeof(uint32_t)),
                                 "the poses", error)) {
        return MIEN_FAIL_IN(error, "split the crowd");
    }
    return mien_vulkan_buffer_create(&vulkan->device, &crowd->frames, words, MIEN_VULKAN_DYNAMIC,
                                     error);
}

static bool allocate_poses(mien_vulkan_crowd *crowd, mien_error *error) {
    mien_arena *arena = &crowd->arena;
    const vulkan_constants *sizes = &crowd->constants;
    size_t count = crowd->instance_count;
    crowd->instances = mien_arena_allocate(arena, count, sizeof(vulkan_instance), error);
    crowd->weights = mien_arena_allocate(arena, count, sizes->target_count * sizeof(float), error);
    crowd->matrices = mien_arena_allocate(
        arena, count, sizeof(float) * VULKAN_MATRIX_FLOATS * sizes->joint_count, error);
    crowd->slots = mien_arena_allocate(arena, count, sizeof(uint32_t), error);
    crowd->actives = mien_arena_allocate(arena, count, sizes->mask_words * sizeof(uint32_t), error);
    return crowd->instances && crowd->weights && crowd->matrices && crowd->slots && crowd->actives;
}

static bool create_set(mien_vulkan_crowd *crowd, const VkDescriptorBufferInfo *ranges,
                       mien_error *error) {
    const mien_vulkan *vulkan = crowd->mesh->vulkan;
    const vulkan_device *device = &vulkan->device;
    if (!mien_vulkan_set_create(device, &crowd->set, vulkan->pipelines.crowd_layout,
                                VULKAN_BINDINGS, error)) {
        return false;
    }
    mien_vulkan_set_write(device, &crowd->set, VULKAN_BINDING_MESH, 0,
                          vulkan_whole(&crowd->mesh->buffer));
    mien_vulkan_set_write(device, &crowd->set, VULKAN_BINDING_FRAME, 0,
                          vulkan_whole(&crowd->frames));
    /* The shader names every binding, so the unused ones repeat one that is used. */
    const VkDescriptorBufferInfo *used = ranges;
    while (!used->buffer) {
        used++;
    }
    for (uint32_t i = 0; i < VULKAN_OUTPUTS; i++) {
        mien_vulkan_set_write(device, &crowd->set, VULKAN_BINDING_OUTPUTS + i, 0,
                              ranges[i].buffer ? ranges[i] : *used);
    }
    return true;
}

mien_vulkan_crowd *mien_vulkan_crowd_create(const mien_vulkan_crowd_desc *desc, mien_error *error) {
    if (!desc || !desc->mesh || desc->instance_count > VULKAN_SLOT_INSTANCE) {
        mien_error_set(error, MIEN_ERROR_ARGUMENT, "a crowd needs a mesh and at most %u instances",
                       VULKAN_SLOT_INSTANCE);
        return NULL;
    }
    mien_arena arena = mien_arena_make(&desc->mesh->arena.host);
    mien_vulkan_crowd *crowd = mien_arena_allocate(&arena, 1, sizeof *crowd, error);
    if (!crowd) {
        return NULL;
    }
    *crowd =
        (mien_vulkan_crowd){.arena = arena,
                            .mesh = desc->mesh,
                            .keeps_previous = desc->previous_positions.buffer != VK_NULL_HANDLE,
                            .instance_count = mien_size_max(desc->instance_count, 1),
                            .constants = desc->mesh->constants};
    vulkan_list_append(&desc->mesh->crowds, &crowd->link);
    vulkan_variant variant = {0};
    VkDescriptorBufferInfo ranges[VULKAN_OUTPUTS] = {0};
    if (!mien_vulkan_lay_out(desc, crowd->instance_count, &variant, &crowd->constants, ranges,
                             error) ||
        !create_shapes(crowd, variant, error) || !create_frames(crowd, error) ||
        !allocate_poses(crowd, error) || !create_set(crowd, ranges, error)) {
        mien_vulkan_crowd_destroy(crowd);
        return NULL;
    }
    return crowd;
}

void mien_vulkan_crowd_destroy(mien_vulkan_crowd *crowd) {
    if (crowd) {
        const vulkan_device *device = &crowd->mesh->vulkan->device;
        mien_vulkan_set_destroy(device, &crowd->set);
        mien_vulkan_buffer_destroy(device, &crowd->frames);
        vulkan_list_remove(&crowd->link);
        mien_arena_free(&crowd->arena);
    }
}

static bool check_instances(const mien_vulkan_crowd *crowd, size_t first, size_t count,
                            mien_error *error) {
    if (!crowd) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "a crowd is required");
    }
    return (first <= crowd->instance_count && count <= crowd->instance_count - first) ||
           MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "%zu instances from %zu are past a crowd of %zu",
                     count, first, crowd->instance_count);
}

/* Each of these returns whether it changed anything. */

static bool keep_weights(float *kept, size_t target_count, const mien_job *job) {
    size_t given = mien_size_min(job->weight_count, target_count);
    int changed = 0;
    for (size_t t = 0; t < given; t++) {
        changed |= kept[t] != job->weights[t];
        kept[t] = job->weights[t];
    }
    for (size_t t = given; t < target_count; t++) {
        changed |= kept[t] != 0;
        kept[t] = 0;
    }
    return changed != 0;
}

static bool keep_matrix(float *rows, const float *columns) {
    int changed = 0;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 4; column++) {
            changed |= rows[row * 4 + column] != columns[column * 4 + row];
            rows[row * 4 + column] = columns[column * 4 + row];
        }
    }
    return changed != 0;
}

static void keep_pose(mien_vulkan_crowd *crowd, size_t index, const mien_job *job) {
    const mien_vulkan_mesh *mesh = crowd->mesh;
    vulkan_instance *instance = &crowd->instances[index];
    size_t targets = mesh->info.target_count, joints = crowd->constants.joint_count;
    bool skinned = job->joints && mesh->joint_count;
    bool changed = keep_weights(crowd->weights + index * targets, targets, job);
    const float *transform = mien_matrix_or_identity(job->transform);
    for (size_t j = 0; j < (skinned ? joints : 1); j++) {
        changed |= keep_matrix(crowd->matrices + (index * joints + j) * VULKAN_MATRIX_FLOATS,
                               skinned ? job->joints + 16 * (size_t)mesh->joints[j] : transform);
    }
    instance->changed |= changed || !instance->posed || skinned != instance->skinned;
    instance->posed = true;
    instance->skinned = skinned;
    instance->placed = skinned || !mien_matrix_is_identity(job->transform);
}

bool mien_vulkan_pose(mien_vulkan_crowd *crowd, size_t first, const mien_job *jobs, size_t count,
                      mien_error *error) {
    if (!check_instances(crowd, first, count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!jobs || jobs[i].mesh != crowd->mesh->source) {
            return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT,
                             "instance %zu has no job for the crowd's mesh", first + i);
        }
        if (!mien_check_pose(&jobs[i], error)) {
            return MIEN_FAIL_IN(error, "instance %zu", first + i);
        }
    }
    for (size_t i = 0; i < count; i++) {
        keep_pose(crowd, first + i, &jobs[i]);
    }
    return true;
}

bool mien_vulkan_restart(mien_vulkan_crowd *crowd, size_t first, size_t count, mien_error *error) {
    if (!check_instances(crowd, first, count, error)) {
        return false;
    }
    for (size_t i = first; i < first + count; i++) {
        crowd->instances[i].written = false;
        crowd->instances[i].changed = crowd->instances[i].posed;
    }
    return true;
}
