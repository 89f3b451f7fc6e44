#include "gpu/vulkan/image.h"

#include "base/checked.h"
#include "mien/vulkan.h"

#include <string.h>

/* The deltas of one attribute in one block. */
typedef struct field {
    float multiples[VULKAN_BLOCK * 4];
    uint32_t width, code;
} field;

/* Lays a target out. With no image it only measures. */
typedef struct image_writer {
    const mien_mesh *mesh;
    size_t target, vertex_count;
    mien_target_info info;
    vulkan_image *image;
    size_t word_count;
} image_writer;

static uint32_t choose_code(const field *deltas, bool exact) {
    uint32_t magnitude = 0;
    bool moves = false;
    for (size_t i = 0; i < VULKAN_BLOCK * deltas->width; i++) {
        int32_t multiple = exact ? 0 : (int32_t)deltas->multiples[i];
        magnitude |= (uint32_t)(multiple < 0 ? ~multiple : multiple);
        moves |= deltas->multiples[i] != 0;
    }
    if (!moves || exact) {
        return moves ? VULKAN_CODE_FLOAT : 0;
    }
    uint32_t code = 1;
    while (magnitude >> ((1U << code) - 1)) {
        code++;
    }
    return code;
}

static void read_field(const image_writer *writer, mien_attribute attribute, size_t block,
                       field *deltas) {
    deltas->width = (uint32_t)mien_delta_width(attribute);
    deltas->code = 0;
    if (writer->info.deltas[attribute].moved) {
        size_t first = block * VULKAN_BLOCK;
        memset(deltas->multiples, 0, sizeof deltas->multiples);
        mien_mesh_read_deltas(writer->mesh, writer->target, attribute, first,
                              mien_size_min(VULKAN_BLOCK, writer->vertex_count - first),
                              deltas->multiples);
        deltas->code = choose_code(deltas, writer->info.deltas[attribute].exact);
    }
}

static uint32_t field_words(const field *deltas) {
    return deltas->code ? deltas->width << deltas->code : 0;
}

static void write_field(const field *deltas, uint32_t *words) {
    if (deltas->code == VULKAN_CODE_FLOAT) {
        memcpy(words, deltas->multiples, field_words(deltas) * sizeof *words);
        return;
    }
    uint32_t bits = 1U << deltas->code;
    for (uint32_t v = 0; deltas->code && v < VULKAN_BLOCK; v++) {
        for (uint32_t c = 0; c < deltas->width; c++) {
            uint32_t multiple = (uint32_t)(int32_t)deltas->multiples[v * deltas->width + c];
            words[v * bits / 32 * deltas->width + c] |= multiple << (32 - bits) >> (v * bits % 32);
        }
    }
}

static uint32_t take_words(image_writer *writer, size_t count) {
    if (writer->word_count % VULKAN_PAGE_WORDS + count > VULKAN_PAGE_WORDS) {
        writer->word_count = mien_size_align(writer->word_count, VULKAN_PAGE_WORDS);
    }
    writer->word_count += count;
    return (uint32_t)(writer->word_count - count);
}

/* Fills in the block's table entry, whose codes are 0 if it has no row. */
static void add_row(image_writer *writer, size_t block, uint32_t entry[2]) {
    field fields[MIEN_ATTRIBUTE_COUNT];
    uint32_t words = 0, codes = 0;
    for (mien_attribute a = MIEN_POSITIONS; a < MIEN_ATTRIBUTE_COUNT; a++) {
        read_field(writer, a, block, &fields[a]);
        words += field_words(&fields[a]);
        codes |= fields[a].code << (VULKAN_CODE_BITS * a);
    }
    uint32_t address = words ? take_words(writer, words) : 0;
    entry[0] = address;
    entry[1] = codes;
    for (size_t a = 0; writer->image && a < MIEN_ATTRIBUTE_COUNT; a++) {
        write_field(&fields[a], writer->image->words + address);
        address += field_words(&fields[a]);
    }
}

static void add_segment(image_writer *writer, size_t segment, size_t block_count) {
    uint32_t entries[VULKAN_SEGMENT][2];
    size_t first = block_count, end = 0;
    for (size_t i = 0; i < block_count; i++) {
        add_row(writer, segment * VULKAN_SEGMENT + i, entries[i]);
        if (entries[i][1]) {
            first = mien_size_min(first, i);
            end = i + 1;
        }
    }
    if (end == 0) {
        return;
    }
    vulkan_table table = {take_words(writer, 2 * (end - first)), (uint16_t)first,
                          (uint16_t)(end - first)};
    if (writer->image) {
        writer->image->tables[segment] = table;
        memcpy(writer->image->words + table.address, entries[first],
               table.block_count * sizeof entries[0]);
    }
}

/* Returns the words that the target takes. */
static size_t lay_out(const mien_mesh *mesh, size_t target, vulkan_image *image) {
    image_writer writer = {.mesh = mesh,
                           .target = target,
                           .vertex_count = mien_mesh_describe(mesh).vertex_count,
                           .info = mien_mesh_target(mesh, target),
                           .image = image};
    size_t blocks = vulkan_divide_up(writer.vertex_count, VULKAN_BLOCK);
    for (size_t first = 0; first < blocks; first += VULKAN_SEGMENT) {
        add_segment(&writer, first / VULKAN_SEGMENT, mien_size_min(VULKAN_SEGMENT, blocks - first));
    }
    return writer.word_count;
}

VkDeviceSize mien_vulkan_target_bytes(const mien_mesh *mesh, size_t target) {
    size_t words = mesh ? lay_out(mesh, target, NULL) : 0;
    return (VkDeviceSize)mien_size_align(words, VULKAN_PAGE_WORDS) * sizeof(uint32_t);
}

bool mien_vulkan_image_create(mien_arena *arena, const mien_mesh *mesh, size_t target,
                              vulkan_image *image, mien_error *error) {
    image->word_count = lay_out(mesh, target, NULL);
    image->table_count =
        vulkan_divide_up(mien_mesh_describe(mesh).vertex_count, VULKAN_BLOCK * VULKAN_SEGMENT);
    image->words = mien_arena_allocate(arena, image->word_count, sizeof(uint32_t), error);
    image->tables =
        image->words ? mien_arena_allocate(arena, image->table_count, sizeof(vulkan_table), error)
                     : NULL;
    if (image->tables) {
        lay_out(mesh, target, image);
    }
    return image->tables != NULL;
}

bool mien_vulkan_image_moves(const vulkan_image *image, size_t block) {
    vulkan_table table = image->tables[block / VULKAN_SEGMENT];
    size_t entry = block % VULKAN_SEGMENT - table.first_block; /* huge if it is before the first */
    return entry < table.block_count && image->words[table.address + 2 * entry + 1] != 0;
}
