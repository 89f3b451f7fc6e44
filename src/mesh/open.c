/* Validating a stranger's bytes, so that nothing after this needs to. */
#include "base/checked.h"
#include "base/error.h"
#include "base/finite.h"
#include "base/host.h"
#include "mesh/format.h"

static bool damaged_mesh(mien_error *error, const char *part) {
    return MIEN_FAIL(error, MIEN_ERROR_DATA, "the packed mesh is damaged in its %s", part);
}

static bool mesh_header_is_valid(const mien_mesh_header *header) {
    bool skinned = header->joint_count > 0;
    bool valid = header->magic == MIEN_MESH_MAGIC && header->vertex_count <= INT32_MAX &&
                 header->attributes & 1U << MIEN_POSITIONS &&
                 header->attributes < 1U << MIEN_ATTRIBUTE_COUNT &&
                 !(header->moved_attributes & ~header->attributes) &&
                 header->joint_count <= UINT16_MAX + 1U &&
                 header->influence_count <= header->joint_count &&
                 skinned == (header->skin_row_count > 0) &&
                 mien_floats_are_finite(header->magnitude, MIEN_ATTRIBUTE_COUNT) &&
                 mien_floats_are_finite(&header->bounds, 6);
    for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
        valid &= header->run_count[field] == 0 ||
                 header->moved_attributes >> mien_field_attribute(field) & 1;
    }
    return valid;
}

static bool target_tables_are_valid(const mien_mesh *mesh) {
    const mien_mesh_header *header = mesh->header;
    bool valid = mien_floats_are_finite(mesh->default_weights, header->target_count) &&
                 (header->name_bytes == 0 || mesh->names[header->name_bytes - 1] == 0);
    for (size_t target = 0; target < header->target_count; target++) {
        /* Names ascend, so that they cannot all be one long string. */
        uint32_t offset = mesh->name_offsets[target];
        valid = valid && offset < header->name_bytes &&
                (target == 0 ||
                 (offset > mesh->name_offsets[target - 1] && mesh->names[offset - 1] == 0));
        for (size_t attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
            if (mesh->summaries[attribute]) {
                const mien_summary *summary = &mesh->summaries[attribute][target];
                const unsigned char *floats =
                    (const unsigned char *)summary + offsetof(mien_summary, step);
                valid &= mien_floats_are_finite(floats, 9) && summary->step > 0 &&
                         summary->step <= 1e20F && (!summary->exact || summary->step == 1) &&
                         summary->error >= 0 && summary->largest >= 0 &&
                         summary->moved <= header->vertex_count;
            }
        }
    }
    return valid;
}

/* `room` is what earlier runs leave of the rows, so that runs cannot all share a few. */
static bool run_is_valid(const mien_mesh *mesh, size_t field, size_t tile, size_t target,
                         const mien_run *run, uint64_t *room) {
    const mien_summary *summary = &mesh->summaries[mien_field_attribute(field)][target];
    uint64_t taken = ~mien_low_bits(mesh->block_count - tile * MIEN_TILE);
    for (size_t form = 0; form < MIEN_ROW_FORM_COUNT; form++) {
        bool allowed = (form == MIEN_ROW_FLOATS) == (summary->exact != 0);
        if (run->blocks[form] & (allowed ? taken : UINT64_MAX)) {
            return false;
        }
        taken |= run->blocks[form];
    }
    size_t bytes = mien_run_bytes(run, MIEN_TILE);
    uint64_t units = bytes / MIEN_ROW_UNIT;
    if (units == 0 || units > *room || run->first_unit + units > mesh->header->row_units[field] ||
        run->step != summary->step) {
        return false;
    }
    *room -= units;
    const unsigned char *rows = mesh->fields[field].rows + (size_t)run->first_unit * MIEN_ROW_UNIT;
    return !summary->exact || mien_floats_are_finite(rows, bytes / sizeof(float));
}

static bool field_is_valid(const mien_mesh *mesh, size_t field) {
    const mien_mesh_header *header = mesh->header;
    const mien_field *deltas = &mesh->fields[field];
    size_t entries =
        deltas->index ? mien_count_groups(mesh->block_count, MIEN_TILE) * mesh->index_words : 0;
    uint64_t room = header->row_units[field];
    size_t run = 0;
    for (size_t i = 0; i < entries; i++) {
        if (deltas->index[i].first_run != run) {
            return false;
        }
        for (uint64_t left = deltas->index[i].targets; left; left &= left - 1, run++) {
            size_t target = i % mesh->index_words * 64 + mien_lowest_bit(left);
            if (target >= header->target_count || run >= header->run_count[field] ||
                !run_is_valid(mesh, field, i / mesh->index_words, target, &deltas->runs[run],
                              &room)) {
                return false;
            }
        }
    }
    return run == header->run_count[field] && room == 0;
}

/* Returns the most influences on one vertex, or SIZE_MAX if the block is not valid. */
static size_t count_valid_influences(const mien_mesh *mesh, size_t block) {
    uint32_t first = mesh->skin_starts[block];
    uint32_t end = mesh->skin_starts[block + 1];
    uint32_t influences[MIEN_BLOCK] = {0};
    uint32_t bad = first >= end || end > mesh->header->skin_row_count;
    for (size_t row = first; !bad && row < end; row++) {
        bad = mesh->skin_joints[row] >= mesh->header->joint_count;
        for (size_t lane = 0; lane < MIEN_BLOCK; lane++) {
            float weight = mesh->skin_weights[row * MIEN_BLOCK + lane];
            bad |= !(weight >= 0 && weight <= 1);
            influences[lane] += weight > 0;
        }
    }
    size_t most = 0;
    for (size_t lane = 0; lane < MIEN_BLOCK; lane++) {
        bad |= influences[lane] == 0;
        most = influences[lane] > most ? influences[lane] : most;
    }
    return bad ? SIZE_MAX : most;
}

static bool packed_skin_is_valid(const mien_mesh *mesh) {
    size_t most = 0;
    for (size_t block = 0; most < SIZE_MAX && block < mesh->block_count; block++) {
        size_t influences = count_valid_influences(mesh, block);
        most = influences > most ? influences : most;
    }
    return most == mesh->header->influence_count &&
           mien_floats_are_finite(mesh->joint_bounds, 6 * (size_t)mesh->header->joint_count);
}

static bool check_mesh_sections(const mien_mesh *mesh, mien_error *error) {
    if (!target_tables_are_valid(mesh)) {
        return damaged_mesh(error, "table of targets");
    }
    for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
        if (!field_is_valid(mesh, field)) {
            return damaged_mesh(error, "deltas");
        }
    }
    for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        size_t count = mesh->block_count * MIEN_BLOCK * mien_attribute_width(attribute);
        if (mesh->base[attribute] && !mien_floats_are_finite(mesh->base[attribute], count)) {
            return damaged_mesh(error, mien_attribute_name(attribute));
        }
    }
    return !mesh->skin_starts || packed_skin_is_valid(mesh) || damaged_mesh(error, "skin");
}

static bool check_mesh_header(const void *bytes, size_t size, const mien_limits *limits,
                              mien_error *error) {
    const mien_mesh_header *header = bytes;
    if (!bytes || (uintptr_t)bytes % 8 != 0) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "a packed mesh must be aligned to 8 bytes");
    }
    if (size < sizeof *header || !mesh_header_is_valid(header)) {
        return damaged_mesh(error, "header");
    }
    size_t needed = mien_lay_out_mesh(header).size;
    if (needed != size) {
        return MIEN_FAIL(error, MIEN_ERROR_DATA,
                         "the packed mesh has %zu bytes, but its header says %zu", size, needed);
    }
    /* Whoever reads the skin back gives every vertex room for as many joints as any has. */
    size_t influences = mien_size_mul(header->vertex_count, header->influence_count);
    return mien_check_expansion(mien_size_mul(influences, sizeof(uint16_t) + sizeof(float)), size,
                                limits, "the skin", error) &&
           mien_check_limit(header->vertex_count, limits->vertices, "vertices", error) &&
           mien_check_limit(header->target_count, limits->targets, "targets", error);
}

mien_mesh *mien_mesh_open(const void *bytes, size_t size, const mien_host *host,
                          mien_error *error) {
    mien_arena arena = mien_arena_make(host);
    if (!check_mesh_header(bytes, size, &arena.host.limits, error)) {
        return NULL;
    }
    mien_mesh *mesh = mien_mesh_adopt(&arena, bytes, error);
    if (mesh && !check_mesh_sections(mesh, error)) {
        mien_mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}
