#include "gpu/raster/layout.h"

#include "base/checked.h"
#include "base/error.h"
#include "base/host.h"
#include "gpu/raster/words.h"

#include <math.h>
#include <string.h>

typedef enum number_width { WIDTH_8, WIDTH_16, WIDTH_FLOAT, WIDTH_COUNT } number_width;

/* One target's deltas for the block in hand. */
typedef struct block_entry {
    uint32_t target;
    number_width width;
    float numbers[MIEN_LANES * 4];
} block_entry;

typedef struct builder {
    const mien_mesh *mesh;
    mien_mesh_info info;
    mien_arena *arena;
    mien_raster_layout layout;
    size_t capacity, word_limit;
    block_entry *entries; /* room for every target */
    uint32_t *targets;    /* likewise */
    mien_error *error;
} builder;

/* Adds zeroed words, which stay where they are until the next call. */
static uint32_t *append_words(builder *build, size_t count) {
    mien_raster_layout *layout = &build->layout;
    size_t total = mien_size_add(layout->word_count, count);
    if (total > build->word_limit) {
        mien_error_set(build->error, MIEN_ERROR_LIMIT,
                       "the mesh is over the device's limit of %zu 32-bit words",
                       build->word_limit);
        return NULL;
    }
    uint32_t *words = mien_arena_grow(build->arena, layout->words, &build->capacity, total,
                                      sizeof *words, build->error);
    if (!words) {
        return NULL;
    }
    layout->words = words;
    layout->word_count = total;
    return memset(words + total - count, 0, count * sizeof *words);
}

/* The same, for a section whose offset goes into the header. */
static uint32_t *append_section(builder *build, size_t header_word, size_t count) {
    build->layout.words[header_word] = (uint32_t)build->layout.word_count;
    return append_words(build, count);
}

static bool append_base(builder *build, mien_attribute attribute) {
    size_t count = build->info.vertex_count;
    void *values = append_section(build, MIEN_WORD_BASES + attribute,
                                  mien_size_mul(count, mien_attribute_width(attribute)));
    if (values) {
        (void)mien_mesh_read_base(build->mesh, attribute, 0, count, values);
    }
    return values != NULL;
}

static bool append_skin(builder *build) {
    size_t influences = build->info.influence_count;
    size_t pairs = mien_size_mul(build->info.vertex_count, influences);
    uint16_t *joints = mien_arena_reserve(build->arena, pairs, sizeof *joints, build->error);
    float *weights =
        joints ? mien_arena_reserve(build->arena, pairs, sizeof *weights, build->error) : NULL;
    uint32_t *words = weights ? append_section(build, MIEN_WORD_SKIN, 2 * pairs) : NULL;
    if (!words) {
        return false;
    }
    (void)mien_mesh_read_influences(build->mesh, 0, build->info.vertex_count, joints, weights);
    for (size_t i = 0; i < pairs; i++) {
        words[2 * i] = joints[i];
        memcpy(&words[2 * i + 1], &weights[i], sizeof(float));
    }
    build->layout.words[MIEN_WORD_INFLUENCES] = (uint32_t)influences;
    build->layout.loop_turns += influences + 1;
    return true;
}

/* The narrowest form that holds these numbers as they are; WIDTH_COUNT if all are 0. */
static number_width narrowest_width(const float *numbers, size_t count) {
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        float size = fabsf(numbers[i]);
        if (size > INT16_MAX || size != (float)(int32_t)size) {
            return WIDTH_FLOAT;
        }
        largest = size > largest ? size : largest;
    }
    return largest == 0 ? WIDTH_COUNT : largest <= INT8_MAX ? WIDTH_8 : WIDTH_16;
}

static size_t read_block(builder *build, mien_attribute attribute, size_t first) {
    size_t lanes = mien_size_min(MIEN_LANES, build->info.vertex_count - first);
    size_t listed = mien_mesh_list_targets(build->mesh, attribute, first, lanes, build->targets);
    for (size_t i = 0; i < listed; i++) {
        block_entry *entry = &build->entries[i];
        *entry = (block_entry){.target = build->targets[i]};
        (void)mien_mesh_read_deltas(build->mesh, entry->target, attribute, first, lanes,
                                    entry->numbers);
        entry->width = narrowest_width(entry->numbers, lanes * mien_delta_width(attribute));
    }
    return listed;
}

static uint32_t number_bits(float number, number_width width) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return width == WIDTH_8    ? (uint8_t)(int32_t)number
           : width == WIDTH_16 ? (uint16_t)(int32_t)number
                               : bits;
}

/* The first member is the widest. Spare slots name its target again, with deltas of 0. */
static bool append_group(builder *build, const block_entry *const *members, size_t count,
                         size_t components) {
    number_width width = members[0]->width;
    size_t bits = (size_t)8 << width;
    size_t rows = (count * bits + 31) / 32;
    uint32_t *words = append_words(build, MIEN_GROUP_SLOTS + components * rows * MIEN_LANES);
    if (!words) {
        return false;
    }
    for (size_t slot = 0; slot < MIEN_GROUP_SLOTS; slot++) {
        words[slot] = members[slot < count ? slot : 0]->target;
    }
    words[0] |= (uint32_t)(rows - 1) << MIEN_GROUP_ROWS_SHIFT;
    words[0] |= (uint32_t)width << MIEN_GROUP_WIDTH_SHIFT;
    for (size_t slot = 0; slot < count; slot++) {
        for (size_t component = 0; component < components; component++) {
            uint32_t *row =
                words + MIEN_GROUP_SLOTS + (component * rows + slot * bits / 32) * MIEN_LANES;
            for (size_t lane = 0; lane < MIEN_LANES; lane++) {
                float number = members[slot]->numbers[lane * components + component];
                row[lane] |= number_bits(number, width) << (slot * bits % 32);
            }
        }
    }
    return true;
}

/* Widest first, so that only the last group has spare slots. */
static bool append_block(builder *build, size_t entry_count, size_t components) {
    const block_entry *members[MIEN_GROUP_SLOTS];
    size_t count = 0;
    for (size_t width = WIDTH_COUNT; width-- > 0;) {
        for (size_t i = 0; i < entry_count; i++) {
            if ((size_t)build->entries[i].width != width) {
                continue;
            }
            members[count++] = &build->entries[i];
            if (count == MIEN_GROUP_SLOTS && !append_group(build, members, count, components)) {
                return false;
            }
            count %= MIEN_GROUP_SLOTS;
        }
    }
    return count == 0 || append_group(build, members, count, components);
}

static bool append_deltas(builder *build, mien_attribute attribute) {
    mien_raster_layout *layout = &build->layout;
    size_t blocks = (build->info.vertex_count + MIEN_LANES - 1) / MIEN_LANES;
    size_t table = layout->word_count;
    if (!append_section(build, MIEN_WORD_TABLES + attribute, blocks + 1)) {
        return false;
    }
    size_t most_entries = 0;
    layout->words[table] = (uint32_t)layout->word_count;
    for (size_t block = 0; block < blocks; block++) {
        size_t entry_count = read_block(build, attribute, block * MIEN_LANES);
        if (!append_block(build, entry_count, mien_delta_width(attribute))) {
            return false;
        }
        layout->words[table + block + 1] = (uint32_t)layout->word_count;
        most_entries = mien_size_max(most_entries, entry_count);
    }
    if (most_entries == 0) {
        layout->word_count = table;
        layout->words[MIEN_WORD_TABLES + attribute] = 0;
    }
    layout->loop_turns += most_entries / (2 * MIEN_GROUP_SLOTS) + 2;
    return true;
}

bool mien_raster_lay_out(const mien_mesh *mesh, size_t word_limit, mien_arena *arena,
                         mien_raster_layout *layout, mien_error *error) {
    builder build = {.mesh = mesh,
                     .info = mien_mesh_describe(mesh),
                     .arena = arena,
                     .word_limit = word_limit,
                     .error = error};
    size_t targets = build.info.target_count;
    if (!mien_check_limit(targets, MIEN_GROUP_TARGET_MASK, "targets", error)) {
        return false;
    }
    build.entries = mien_arena_reserve(arena, targets, sizeof *build.entries, error);
    build.targets =
        build.entries ? mien_arena_reserve(arena, targets, sizeof *build.targets, error) : NULL;
    bool ok = build.targets && append_words(&build, MIEN_HEADER_WORDS);
    for (mien_attribute attribute = 0; ok && attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        ok = !build.info.has[attribute] ||
             (append_base(&build, attribute) && append_deltas(&build, attribute));
    }
    ok = ok && (build.info.joint_count == 0 || append_skin(&build));
    *layout = build.layout;
    return ok;
}
