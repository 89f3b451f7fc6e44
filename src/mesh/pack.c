/* From a description to a mesh. */
#include "base/checked.h"
#include "base/error.h"
#include "base/finite.h"
#include "base/host.h"
#include "mesh/box.h"
#include "mesh/desc.h"
#include "mesh/quantise.h"
#include "mesh/rows.h"
#include "mesh/skin.h"

#include <math.h>
#include <string.h>

/* The parts whose size is known only once they are built. */
typedef struct mesh_packing {
    const mien_mesh_desc *desc;
    mien_arena scratch;
    mien_mesh_header header;
    mien_stage stage;
    mien_summary *summaries[MIEN_ATTRIBUTE_COUNT];
    mien_field_builder fields[MIEN_FIELD_COUNT];
    mien_skin_builder skin;
} mesh_packing;

static bool measure_base(mien_stream stream, mien_attribute attribute, mien_mesh_header *header,
                         mien_error *error) {
    size_t size = mien_attribute_width(attribute) * sizeof(float);
    float magnitude = 0;
    for (size_t vertex = 0; vertex < stream.count; vertex++) {
        float value[4] = {0};
        memcpy(value, mien_element(stream.data, stream.stride, size, vertex), size);
        if (!mien_floats_are_finite(value, 4)) {
            return MIEN_FAIL(error, MIEN_ERROR_DATA, "the %s are not finite at vertex %zu",
                             mien_attribute_name(attribute), vertex);
        }
        for (size_t i = 0; i < 4; i++) {
            magnitude = fabsf(value[i]) > magnitude ? fabsf(value[i]) : magnitude;
        }
        if (attribute == MIEN_POSITIONS) {
            mien_widen_box(&header->bounds, value, 1);
        }
    }
    header->attributes |= 1U << attribute;
    header->magnitude[attribute] = magnitude;
    return true;
}

static bool pack_target_deltas(mesh_packing *packing, size_t target, mien_attribute attribute,
                               mien_error *error) {
    const mien_mesh_desc *desc = packing->desc;
    mien_summary *summary = &packing->summaries[attribute][target];
    if (!mien_target_deltas(&desc->targets[target], attribute).data) {
        *summary = (mien_summary){.step = 1};
        return true;
    }
    if (!mien_stage_target(&packing->stage, desc, target, attribute, error)) {
        return mien_fail_in_target(desc, target, error);
    }
    *summary = mien_quantise(&packing->stage,
                             mien_delta_tolerance(attribute, desc->tolerance,
                                                  &packing->header.bounds, packing->stage.largest));
    for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
        mien_field_builder *builder = &packing->fields[field];
        if (mien_field_attribute(field) == attribute &&
            !mien_add_field_target(builder, field, target, &packing->stage, summary,
                                   &packing->scratch, error)) {
            return false;
        }
        packing->header.run_count[field] = (uint32_t)builder->run_count;
        packing->header.row_units[field] = (uint32_t)builder->row_units;
    }
    return true;
}

static bool pack_attribute(mesh_packing *packing, mien_attribute attribute, mien_error *error) {
    const mien_mesh_desc *desc = packing->desc;
    mien_stream base = mien_desc_stream(desc, attribute);
    bool moved = false;
    for (size_t target = 0; target < desc->target_count; target++) {
        moved |= mien_target_deltas(&desc->targets[target], attribute).data != NULL;
    }
    if (!base.data) {
        if (moved) {
            mien_warn(&packing->scratch.host,
                      "targets move %s, which the mesh lacks; those deltas are ignored",
                      mien_attribute_name(attribute));
        }
        return true;
    }
    if (!measure_base(base, attribute, &packing->header, error)) {
        return false;
    }
    if (!moved) {
        return true;
    }
    if (!packing->stage.planes &&
        !mien_stage_init(&packing->stage, base.count, &packing->scratch, error)) {
        return false;
    }
    packing->header.moved_attributes |= 1U << attribute;
    packing->summaries[attribute] =
        mien_arena_reserve(&packing->scratch, desc->target_count, sizeof(mien_summary), error);
    bool packed = packing->summaries[attribute] != NULL;
    for (size_t target = 0; packed && target < desc->target_count; target++) {
        packed = pack_target_deltas(packing, target, attribute, error);
    }
    return packed;
}

static const char *described_target_name(const mien_target *target) {
    return target->name ? target->name : "";
}

static bool pack_mesh_parts(mesh_packing *packing, mien_error *error) {
    const mien_mesh_desc *desc = packing->desc;
    size_t name_bytes = 0;
    for (size_t target = 0; target < desc->target_count; target++) {
        name_bytes =
            mien_size_add(name_bytes, strlen(described_target_name(&desc->targets[target])) + 1);
    }
    packing->header = (mien_mesh_header){.magic = MIEN_MESH_MAGIC,
                                         .vertex_count = (uint32_t)desc->positions.count,
                                         .target_count = (uint32_t)desc->target_count,
                                         .name_bytes = (uint32_t)name_bytes,
                                         .bounds = desc->positions.count ? mien_empty_box()
                                                                         : (mien_box){{0}, {0}}};
    bool packed = mien_check_limit(name_bytes, INT32_MAX, "bytes of target names", error);
    for (mien_attribute attribute = 0; packed && attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        packed = pack_attribute(packing, attribute, error);
    }
    return packed && (!desc->joints.data || mien_build_skin(&packing->skin, desc, &packing->header,
                                                            &packing->scratch, error));
}

static void write_target_table(const mien_mesh_desc *desc, const mien_mesh_layout *layout,
                               unsigned char *bytes) {
    float *weights = (void *)(bytes + layout->default_weights);
    uint32_t *offsets = (void *)(bytes + layout->name_offsets);
    size_t offset = 0;
    for (size_t target = 0; target < desc->target_count; target++) {
        const char *name = described_target_name(&desc->targets[target]);
        size_t size = strlen(name) + 1;
        weights[target] = desc->targets[target].default_weight;
        offsets[target] = (uint32_t)offset;
        memcpy(bytes + layout->names + offset, name, size);
        offset += size;
    }
}

/* Spare lanes copy the last vertex, so that the kernels meet no zero normal there. */
static void write_base_planes(mien_stream stream, size_t width, float *planes) {
    size_t padded = mien_size_align(stream.count, MIEN_BLOCK);
    for (size_t vertex = 0; vertex < padded; vertex++) {
        const void *value = mien_element(stream.data, stream.stride, width * sizeof(float),
                                         mien_size_min(vertex, stream.count - 1));
        float *lane = planes + vertex / MIEN_BLOCK * MIEN_BLOCK * width + vertex % MIEN_BLOCK;
        for (size_t i = 0; i < width; i++) {
            memcpy(lane + i * MIEN_BLOCK, mien_element(value, 0, sizeof(float), i), sizeof(float));
        }
    }
}

static mien_mesh *assemble_mesh(const mesh_packing *packing, mien_error *error) {
    const mien_mesh_header *header = &packing->header;
    mien_mesh_layout layout = mien_lay_out_mesh(header);
    mien_arena arena = mien_arena_make(&packing->scratch.host);
    unsigned char *bytes = mien_arena_allocate(&arena, layout.size, 1, error);
    if (!bytes) {
        return NULL;
    }
    memcpy(bytes, header, sizeof *header);
    write_target_table(packing->desc, &layout, bytes);
    for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        mien_stream stream = mien_desc_stream(packing->desc, attribute);
        if (stream.data) {
            write_base_planes(stream, mien_attribute_width(attribute),
                              (void *)(bytes + layout.base[attribute]));
        }
        if (packing->summaries[attribute]) {
            memcpy(bytes + layout.summaries[attribute], packing->summaries[attribute],
                   header->target_count * sizeof(mien_summary));
        }
    }
    for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
        mien_write_field(&packing->fields[field], field, header, bytes);
    }
    if (packing->skin.rows) {
        mien_write_skin(&packing->skin, header, bytes);
    }
    return mien_mesh_adopt(&arena, bytes, error);
}

mien_mesh *mien_mesh_create(const mien_mesh_desc *desc, mien_error *error) {
    if (!desc) {
        mien_error_set(error, MIEN_ERROR_ARGUMENT, "the mesh has no description");
        return NULL;
    }
    mesh_packing packing = {.desc = desc, .scratch = mien_arena_make(desc->host)};
    bool packed = mien_check_mesh_shape(desc, &packing.scratch.host, error) &&
                  pack_mesh_parts(&packing, error);
    mien_mesh *mesh = packed ? assemble_mesh(&packing, error) : NULL;
    mien_arena_free(&packing.scratch);
    return mesh;
}
