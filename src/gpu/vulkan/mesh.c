/* A mesh's buffer holds, in this order:
 *   steps       for each attribute, a float for each target
 *   masks       for each block, a bit for each target that moves it
 *   base        for each block, 32 floats for each component of each attribute
 *   skin        for each block, the row of the matrices for each of its palette's 30; where its
 *               influences are; and the most that one of its vertices has
 *   influences  that many times, 32 pairs of a matrix's first row and its weight */
#include "gpu/vulkan/objects.h"

#include "base/checked.h"
#include "base/error.h"

#include <string.h>

/* What it takes to write the influences. It lives in an arena of its own. */
typedef struct skin_plan {
    uint16_t *joints; /* one block's, as the mesh gives them */
    float *weights;
    uint32_t *depths;  /* for each block */
    uint32_t *numbers; /* for each of the skin's joints, 1 + its place among the used ones, or 0 */
    size_t words;
} skin_plan;

static size_t vertices_in_block(const mien_vulkan_mesh *mesh, size_t block) {
    return mien_size_min(VULKAN_BLOCK, mesh->info.vertex_count - block * VULKAN_BLOCK);
}

static bool create_targets(mien_vulkan_mesh *mesh, mien_error *error) {
    mesh->targets =
        mien_arena_allocate(&mesh->arena, mesh->info.target_count, sizeof(vulkan_target), error);
    for (size_t t = 0; mesh->targets && t < mesh->info.target_count; t++) {
        vulkan_target *target = &mesh->targets[t];
        if (!mien_vulkan_image_create(&mesh->arena, mesh->source, t, &target->image, error)) {
            return false;
        }
        target->page_count = vulkan_divide_up(target->image.word_count, VULKAN_PAGE_WORDS);
        target->pages =
            mien_arena_allocate(&mesh->arena, target->page_count, sizeof(uint32_t), error);
        if (!target->pages) {
            return false;
        }
        mesh->page_count += target->page_count;
        mesh->vulkan->pool.claimed_pages += target->page_count;
    }
    return mesh->targets != NULL;
}

static size_t read_influences(const mien_vulkan_mesh *mesh, const skin_plan *skin, size_t block) {
    size_t vertices = vertices_in_block(mesh, block);
    mien_mesh_read_influences(mesh->source, block * VULKAN_BLOCK, vertices, skin->joints,
                              skin->weights);
    return vertices;
}

static size_t skin_table_words(const mien_vulkan_mesh *mesh) {
    return VULKAN_BLOCK * mesh->block_count;
}

static void survey_skin(mien_vulkan_mesh *mesh, skin_plan *skin) {
    size_t width = mesh->info.influence_count;
    skin->words = skin_table_words(mesh);
    for (size_t block = 0; block < mesh->block_count; block++) {
        size_t count = read_influences(mesh, skin, block) * width, depth = 1;
        for (size_t i = 0; i < count; i++) {
            if (skin->weights[i] == 0) {
                continue;
            }
            depth = mien_size_max(depth, i % width + 1);
            if (!skin->numbers[skin->joints[i]]) {
                mesh->joints[mesh->joint_count++] = skin->joints[i];
                skin->numbers[skin->joints[i]] = (uint32_t)mesh->joint_count;
            }
        }
        skin->depths[block] = (uint32_t)depth;
        skin->words = mien_size_add(skin->words, 2 * VULKAN_BLOCK * depth);
    }
}

static bool plan_skin(mien_vulkan_mesh *mesh, mien_arena *scratch, skin_plan *skin,
                      mien_error *error) {
    size_t joints = mesh->info.joint_count, values = VULKAN_BLOCK * mesh->info.influence_count;
    if (joints == 0) {
        return true;
    }
    skin->joints = mien_arena_allocate(scratch, values, sizeof(uint16_t), error);
    skin->weights = mien_arena_allocate(scratch, values, sizeof(float), error);
    skin->depths = mien_arena_allocate(scratch, mesh->block_count, sizeof(uint32_t), error);
    skin->numbers = mien_arena_allocate(scratch, joints, sizeof(uint32_t), error);
    mesh->joints = mien_arena_allocate(&mesh->arena, joints, sizeof(uint16_t), error);
    if (!skin->joints || !skin->weights || !skin->depths || !skin->numbers || !mesh->joints) {
        return false;
    }
    survey_skin(mesh, skin);
    return true;
}

static void write_steps(mien_vulkan_mesh *mesh) {
    for (size_t t = 0; t < mesh->info.target_count; t++) {
        mien_target_info info = mien_mesh_target(mesh->source, t);
        for (size_t a = 0; a < MIEN_ATTRIBUTE_COUNT; a++) {
            memcpy(&mesh->buffer.words[a * mesh->info.target_count + t], &info.deltas[a].step,
                   sizeof(float));
            mesh->moved |= (uint32_t)(info.deltas[a].moved != 0) << a;
            mesh->exact |= (uint32_t)(info.deltas[a].moved && info.deltas[a].exact) << a;
        }
    }
}

static void write_masks(const mien_vulkan_mesh *mesh) {
    uint32_t *masks = mesh->buffer.words + mesh->constants.masks;
    for (size_t block = 0; block < mesh->block_count; block++) {
        for (size_t first = 0; first < mesh->info.target_count; first += 32) {
            uint32_t mask = 0;
            for (size_t t = first; t < mien_size_min(first + 32, mesh->info.target_count); t++) {
                mask |= (uint32_t)mien_vulkan_image_moves(&mesh->targets[t].image, block) << t % 32;
            }
            *masks++ = mask;
        }
    }
}

static void write_base(const mien_vulkan_mesh *mesh) {
    uint32_t *words = mesh->buffer.words + mesh->constants.base;
    for (size_t block = 0; block < mesh->block_count; block++) {
        for (mien_attribute a = MIEN_POSITIONS; a < MIEN_ATTRIBUTE_COUNT; a++) {
            float values[VULKAN_BLOCK * 4] = {0};
            size_t width = mesh->info.has[a] ? mien_attribute_width(a) : 0;
            mien_mesh_read_base(mesh->source, a, block * VULKAN_BLOCK,
                                vertices_in_block(mesh, block), values);
            for (size_t i = 0; i < width * VULKAN_BLOCK; i++) {
                memcpy(words++, &values[i % VULKAN_BLOCK * width + i / VULKAN_BLOCK],
                       sizeof(float));
            }
        }
    }
}

typedef struct palette {
    uint32_t joints[VULKAN_PALETTE_JOINTS];
    size_t count; /* one more than it holds, if the block has too many */
} palette;

/* Adds the joint if it is new. */
static size_t find_in_palette(palette *used, uint32_t joint) {
    size_t place = 0, held = mien_size_min(used->count, VULKAN_PALETTE_JOINTS);
    while (place < held && used->joints[place] != joint) {
        place++;
    }
    if (place < VULKAN_PALETTE_JOINTS) {
        used->joints[place] = joint;
    }
    used->count = mien_size_max(used->count, place + 1);
    return place;
}

static void write_block_skin(const mien_vulkan_mesh *mesh, const skin_plan *skin, size_t block,
                             size_t start) {
    size_t vertices = read_influences(mesh, skin, block), width = mesh->info.influence_count;
    uint32_t depth = skin->depths[block];
    palette used = {0};
    for (size_t i = 0; i < vertices * width; i++) {
        if (skin->weights[i] != 0) {
            find_in_palette(&used, skin->numbers[skin->joints[i]] - 1);
        }
    }
    bool fits = used.count <= VULKAN_PALETTE_JOINTS && depth <= VULKAN_PALETTE_DEPTH;
    uint32_t *entry = mesh->buffer.words + mesh->constants.skin + block * VULKAN_BLOCK;
    for (uint32_t row = 0; row < 3 * VULKAN_PALETTE_JOINTS; row++) {
        *entry++ = 3 * used.joints[row / 3] + row % 3;
    }
    entry[0] = (uint32_t)start;
    entry[1] = fits ? depth : depth + VULKAN_NO_PALETTE;
    uint32_t *words = mesh->buffer.words + start;
    for (size_t n = 0; n < (size_t)VULKAN_BLOCK * depth; n++, words += 2) {
        size_t v = n % VULKAN_BLOCK, i = v * width + n / VULKAN_BLOCK, matrix = 0;
        float weight = v < vertices ? skin->weights[i] : 0;
        if (weight != 0) {
            uint32_t joint = skin->numbers[skin->joints[i]] - 1;
            matrix = fits ? find_in_palette(&used, joint) : joint;
        }
        words[0] = (uint32_t)(3 * matrix);
        memcpy(&words[1], &weight, sizeof weight);
    }
}

static void write_skin(const mien_vulkan_mesh *mesh, const skin_plan *skin) {
    size_t start = mesh->constants.skin + skin_table_words(mesh);
    for (size_t block = 0; skin->depths && block < mesh->block_count; block++) {
        write_block_skin(mesh, skin, block, start);
        start += 2 * VULKAN_BLOCK * (size_t)skin->depths[block];
    }
}

static bool create_buffer(mien_vulkan_mesh *mesh, const skin_plan *skin, mien_error *error) {
    uint64_t width = 0, blocks = mesh->block_count;
    for (mien_attribute a = MIEN_POSITIONS; a < MIEN_ATTRIBUTE_COUNT; a++) {
        mesh->present |= (uint32_t)mesh->info.has[a] << a;
        width += mesh->info.has[a] ? mien_attribute_width(a) : 0;
    }
    uint64_t mask_words = vulkan_divide_up(mesh->info.target_count, 32);
    uint64_t masks = (uint64_t)MIEN_ATTRIBUTE_COUNT * mesh->info.target_count;
    /* On a cache line, so that each component of a block is on just one. */
    uint64_t base = (masks + blocks * mask_words) / VULKAN_BLOCK * VULKAN_BLOCK + VULKAN_BLOCK;
    uint64_t skin_start = base + blocks * VULKAN_BLOCK * width;
    const vulkan_device *device = &mesh->vulkan->device;
    if (!mien_vulkan_check_range(device, (skin_start + skin->words) * sizeof(uint32_t),
                                 "the mesh's vertices", error)) {
        return false;
    }
    mesh->constants =
        (vulkan_constants){.vertex_count = (uint32_t)mesh->info.vertex_count,
                           .target_count = (uint32_t)mesh->info.target_count,
                           .mask_words = (uint32_t)mask_words,
                           .joint_count = (uint32_t)mien_size_max(mesh->joint_count, 1),
                           .masks = (uint32_t)masks,
                           .base = (uint32_t)base,
                           .skin = (uint32_t)skin_start};
    mesh->word_count = (size_t)(skin_start + skin->words);
    return mien_vulkan_buffer_create(device, &mesh->buffer, mesh->word_count, MIEN_VULKAN_STATIC,
                                     error);
}

static bool fill_mesh(mien_vulkan_mesh *mesh, mien_error *error) {
    mien_vulkan *vulkan = mesh->vulkan;
    mien_arena scratch = mien_arena_make(&vulkan->arena.host);
    skin_plan skin = {0};
    bool ok =
        plan_skin(mesh, &scratch, &skin, error) && create_buffer(mesh, &skin, error) &&
        create_targets(mesh, error) &&
        mien_vulkan_pool_grow(&vulkan->pool, &vulkan->arena, vulkan->pool.claimed_pages, error);
    if (ok) {
        write_steps(mesh);
        write_masks(mesh);
        write_base(mesh);
        write_skin(mesh, &skin);
    }
    mien_arena_free(&scratch);
    return ok;
}

mien_vulkan_mesh *mien_vulkan_mesh_create(mien_vulkan *vulkan, const mien_mesh *source,
                                          mien_error *error) {
    if (!vulkan || !source) {
        mien_error_set(error, MIEN_ERROR_ARGUMENT, "a context and a mesh are required");
        return NULL;
    }
    mien_arena arena = mien_arena_make(&vulkan->arena.host);
    mien_vulkan_mesh *mesh = mien_arena_allocate(&arena, 1, sizeof *mesh, error);
    if (!mesh) {
        return NULL;
    }
    *mesh = (mien_vulkan_mesh){
        .arena = arena, .vulkan = vulkan, .source = source, .info = mien_mesh_describe(source)};
    mesh->block_count = vulkan_divide_up(mesh->info.vertex_count, VULKAN_BLOCK);
    vulkan_list_init(&mesh->crowds);
    vulkan_list_append(&vulkan->meshes, &mesh->link);
    if (!fill_mesh(mesh, error)) {
        mien_vulkan_mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}

void mien_vulkan_mesh_destroy(mien_vulkan_mesh *mesh) {
    if (!mesh) {
        return;
    }
    for (mien_vulkan_crowd *crowd; (crowd = vulkan_list_first(&mesh->crowds));) {
        mien_vulkan_crowd_destroy(crowd);
    }
    for (size_t t = 0; mesh->targets && t < mesh->info.target_count; t++) {
        mien_vulkan_pool_release(&mesh->vulkan->pool, &mesh->targets[t]);
    }
    mesh->vulkan->pool.claimed_pages -= mesh->page_count;
    mien_vulkan_buffer_destroy(&mesh->vulkan->device, &mesh->buffer);
    vulkan_list_remove(&mesh->link);
    mien_arena_free(&mesh->arena);
}

bool mien_vulkan_prefetch(mien_vulkan_mesh *mesh, size_t target, mien_error *error) {
    if (!mesh || target >= mesh->info.target_count) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "the mesh has no target %zu", target);
    }
    if (mesh->targets[target].page_count && !mesh->targets[target].resident) {
        vulkan_list_append(&mesh->vulkan->pool.prefetches, &mesh->targets[target].link);
    }
    return true;
}
