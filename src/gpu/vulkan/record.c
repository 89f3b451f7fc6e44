/* One frame. A crowd's part of it holds, in this order:
 *   slots     a word for each instance that is deformed
 *   actives   for each group of slots, a bit for each target that one of them uses
 *   tables    for each segment, where each active target's table would have its block 0
 *   weights   for each group and active target, a float for each slot
 *   matrices  for each slot and joint, three rows */
#include "gpu/vulkan/objects.h"

#include "base/checked.h"
#include "base/error.h"

#include <string.h>

static size_t place_part(size_t start, size_t words, uint32_t *place) {
    *place = (uint32_t)start;
    return mien_size_align(mien_size_add(start, words), VULKAN_BLOCK);
}

static size_t count_segments(const vulkan_constants *constants) {
    return vulkan_divide_up(constants->vertex_count, VULKAN_BLOCK * VULKAN_SEGMENT);
}

size_t mien_vulkan_place_frame(const vulkan_shape *shape, size_t slot_count, size_t start,
                               vulkan_constants *constants) {
    size_t groups = vulkan_divide_up(slot_count, shape->group), targets = constants->target_count;
    size_t matrix_words = VULKAN_MATRIX_FLOATS * (size_t)constants->joint_count;
    size_t at = place_part(start, slot_count, &constants->slots);
    at = place_part(at, mien_size_mul(groups, constants->mask_words), &constants->actives);
    at = place_part(at, mien_size_mul(count_segments(constants), targets), &constants->tables);
    at = place_part(at, mien_size_mul(groups * shape->group, targets), &constants->weights);
    return place_part(at, mien_size_mul(slot_count, matrix_words), &constants->matrices);
}

static size_t count_groups(const mien_vulkan_crowd *crowd) {
    return vulkan_divide_up(crowd->slot_count, crowd->shape->group);
}

static const float *slot_weights(const mien_vulkan_crowd *crowd, size_t slot) {
    return crowd->weights + crowd->slots[slot] * crowd->mesh->info.target_count;
}

static bool is_active(const mien_vulkan_crowd *crowd, size_t group, size_t target) {
    return crowd->actives[group * crowd->constants.mask_words + target / 32] >> target % 32 & 1;
}

/* An instance that has just stopped is deformed once more, so that its previous positions catch
 * up. */
static void choose_slots(mien_vulkan_crowd *crowd) {
    bool placed = !crowd->many_in_place.pipeline;
    crowd->slot_count = 0;
    for (size_t i = 0; crowd->mesh->block_count && i < crowd->instance_count; i++) {
        if (crowd->instances[i].changed || crowd->instances[i].in_motion) {
            crowd->slots[crowd->slot_count++] = (uint32_t)i;
            placed |= crowd->instances[i].placed;
        }
    }
    crowd->shape = crowd->slot_count <= VULKAN_FEW ? &crowd->few
                   : placed                        ? &crowd->many
                                                   : &crowd->many_in_place;
}

static void want_targets(mien_vulkan_crowd *crowd, size_t group) {
    mien_vulkan_mesh *mesh = crowd->mesh;
    uint32_t *actives = crowd->actives + group * crowd->constants.mask_words;
    size_t first = group * crowd->shape->group;
    size_t end = mien_size_min(first + crowd->shape->group, crowd->slot_count);
    memset(actives, 0, crowd->constants.mask_words * sizeof *actives);
    for (size_t t = 0; t < mesh->info.target_count; t++) {
        size_t slot = first;
        while (slot < end && slot_weights(crowd, slot)[t] == 0) {
            slot++;
        }
        if (slot < end && mesh->targets[t].page_count) {
            actives[t / 32] |= 1U << t % 32;
            mien_vulkan_pool_want(&mesh->vulkan->pool, &mesh->targets[t]);
        }
    }
}

static void write_slots(mien_vulkan_crowd *crowd) {
    vulkan_constants *constants = &crowd->constants;
    constants->slot_count = (uint32_t)crowd->slot_count;
    for (size_t slot = 0; slot < crowd->slot_count; slot++) {
        vulkan_instance *instance = &crowd->instances[crowd->slots[slot]];
        bool moves = instance->changed && instance->written;
        crowd->frames.words[constants->slots + slot] =
            crowd->slots[slot] | (instance->skinned ? VULKAN_SLOT_SKINNED : 0) |
            (moves ? 0 : VULKAN_SLOT_STILL);
        instance->in_motion = moves && crowd->keeps_previous;
        instance->changed = false;
        instance->written = true;
    }
}

static void write_tables(const mien_vulkan_crowd *crowd) {
    const mien_vulkan_mesh *mesh = crowd->mesh;
    uint32_t *words = crowd->frames.words + crowd->constants.tables;
    for (size_t segment = 0; segment < count_segments(&crowd->constants); segment++) {
        for (size_t t = 0; t < mesh->info.target_count; t++) {
            const vulkan_target *target = &mesh->targets[t];
            vulkan_table table = target->image.tables[segment];
            *words++ = target->resident
                           ? vulkan_pool_address(target, table.address) - 2U * table.first_block
                           : VULKAN_NO_TABLE;
        }
    }
}

static void write_weights(const mien_vulkan_crowd *crowd, size_t group) {
    size_t width = crowd->shape->group, first = group * width;
    size_t count = mien_size_min(width, crowd->slot_count - first);
    size_t targets = crowd->mesh->info.target_count;
    uint32_t *words = crowd->frames.words + crowd->constants.weights + first * targets;
    for (size_t t = 0; t < targets; t++) {
        for (size_t i = 0; i < width && is_active(crowd, group, t); i++) {
            float weight = i < count ? slot_weights(crowd, first + i)[t] : 0;
            memcpy(&words[t * width + i], &weight, sizeof weight);
        }
    }
}

static void write_matrices(const mien_vulkan_crowd *crowd) {
    size_t words = VULKAN_MATRIX_FLOATS * (size_t)crowd->constants.joint_count;
    for (size_t slot = 0; slot < crowd->slot_count; slot++) {
        memcpy(crowd->frames.words + crowd->constants.matrices + slot * words,
               crowd->matrices + crowd->slots[slot] * words, words * sizeof(float));
    }
}

static void write_frame(mien_vulkan_crowd *crowd, vulkan_copies *copies) {
    const vulkan_pool *pool = &crowd->mesh->vulkan->pool;
    vulkan_constants *constants = &crowd->constants;
    size_t start = (size_t)(pool->frame % pool->frames_in_flight) * crowd->frame_words;
    size_t end = mien_vulkan_place_frame(crowd->shape, crowd->slot_count, start, constants);
    write_slots(crowd);
    memcpy(crowd->frames.words + constants->actives, crowd->actives,
           count_groups(crowd) * constants->mask_words * sizeof(uint32_t));
    write_tables(crowd);
    for (size_t group = 0; group < count_groups(crowd); group++) {
        write_weights(crowd, group);
    }
    if (crowd->shape->placed) {
        write_matrices(crowd);
    } else {
        end = constants->matrices;
    }
    mien_vulkan_copy(copies, &crowd->frames, start, end - start);
}

static void send_mesh(mien_vulkan_mesh *mesh, vulkan_copies *copies) {
    const vulkan_pool *pool = &mesh->vulkan->pool;
    if (mesh->sent_in == 0) {
        mien_vulkan_copy(copies, &mesh->buffer, 0, mesh->word_count);
        mesh->sent_in = pool->frame;
    } else if (mesh->buffer.staging.buffer &&
               pool->frame - mesh->sent_in >= pool->frames_in_flight) {
        mien_vulkan_buffer_drop_staging(pool->device, &mesh->buffer);
    }
}

/* They write different words, but through one descriptor, which validation would report. */
static void separate_dispatches(const vulkan_device *device, VkCommandBuffer commands) {
    VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    device->CmdPipelineBarrier(commands, compute, compute, 0, 1, &barrier, 0, NULL, 0, NULL);
}

/* One dispatch, unless that would be past the device's limit. */
static void dispatch(mien_vulkan_crowd *crowd, VkCommandBuffer commands) {
    mien_vulkan *vulkan = crowd->mesh->vulkan;
    const vulkan_device *device = &vulkan->device;
    VkPipelineLayout layout = vulkan->pipelines.layout;
    const uint32_t *most = device->limits.maxComputeWorkGroupCount;
    size_t blocks = crowd->mesh->block_count, groups = count_groups(crowd);
    device->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 1, 1,
                                  &crowd->set.handle, 0, NULL);
    for (size_t group = 0; group < groups; group += most[1]) {
        for (size_t block = 0; block < blocks; block += most[0]) {
            if (group || block) {
                separate_dispatches(device, commands);
            }
            crowd->constants.first_block = (uint32_t)block;
            crowd->constants.first_group = (uint32_t)group;
            device->CmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                     sizeof crowd->constants, &crowd->constants);
            device->CmdDispatch(commands, (uint32_t)mien_size_min(blocks - block, most[0]),
                                (uint32_t)mien_size_min(groups - group, most[1]), 1);
            vulkan->pool.counters.dispatches++;
        }
    }
    vulkan->pool.counters.instances += crowd->slot_count;
}

/* Lists the crowds that have work, and tells the pool what they need. */
static mien_vulkan_crowd *plan_frame(mien_vulkan *vulkan) {
    mien_vulkan_crowd *busy = NULL, **tail = &busy;
    mien_vulkan_pool_begin(&vulkan->pool);
    VULKAN_EACH (mien_vulkan_mesh, mesh, &vulkan->meshes) {
        VULKAN_EACH (mien_vulkan_crowd, crowd, &mesh->crowds) {
            choose_slots(crowd);
            for (size_t group = 0; group < count_groups(crowd); group++) {
                want_targets(crowd, group);
            }
            if (crowd->slot_count) {
                *tail = crowd;
                tail = &crowd->next_busy;
            }
        }
    }
    *tail = NULL;
    return busy;
}

bool mien_vulkan_record(mien_vulkan *vulkan, VkCommandBuffer commands, mien_error *error) {
    if (!vulkan || !commands) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "a context and a command buffer are required");
    }
    mien_vulkan_crowd *busy = plan_frame(vulkan);
    if (!mien_vulkan_pool_check(&vulkan->pool, error)) {
        return false;
    }
    vulkan_copies copies = {.device = &vulkan->device, .commands = commands};
    mien_vulkan_pool_load(&vulkan->pool, &copies);
    VULKAN_EACH (mien_vulkan_mesh, mesh, &vulkan->meshes) {
        send_mesh(mesh, &copies);
    }
    for (mien_vulkan_crowd *crowd = busy; crowd; crowd = crowd->next_busy) {
        write_frame(crowd, &copies);
    }
    mien_vulkan_finish_copies(&copies);

    if (busy) {
        vulkan->device.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                             vulkan->pipelines.layout, 0, 1,
                                             &vulkan->pool.set.handle, 0, NULL);
    }
    VkPipeline bound = VK_NULL_HANDLE;
    for (mien_vulkan_crowd *crowd = busy; crowd; crowd = crowd->next_busy) {
        if (crowd->shape->pipeline != bound) {
            bound = crowd->shape->pipeline;
            vulkan->device.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, bound);
        }
        dispatch(crowd, commands);
    }
    return true;
}
