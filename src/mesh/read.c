/* Describing a mesh and reading it back. */
#include "base/checked.h"
#include "mesh/format.h"

#include <string.h>

mien_mesh_info mien_mesh_describe(const mien_mesh *mesh) {
    const mien_mesh_header *header = mesh->header;
    mien_mesh_layout layout = mien_lay_out_mesh(header);
    mien_mesh_info info = {
        .vertex_count = header->vertex_count,
        .target_count = header->target_count,
        .joint_count = header->joint_count,
        .influence_count = header->influence_count,
        .default_weights = mesh->default_weights,
        .bounds = header->bounds,
        .bytes = mesh->size,
        .delta_bytes = layout.base[MIEN_POSITIONS] - layout.default_weights,
        .position_delta_bytes = layout.summaries[MIEN_NORMALS] - layout.default_weights,
    };
    for (size_t attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        info.has[attribute] = mesh->base[attribute] != NULL;
    }
    return info;
}

mien_target_info mien_mesh_target(const mien_mesh *mesh, size_t target) {
    mien_target_info info = {.name = NULL};
    if (target >= mesh->header->target_count) {
        return info;
    }
    info.name = mesh->names + mesh->name_offsets[target];
    for (size_t attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        info.deltas[attribute].step = 1;
        if (mesh->summaries[attribute]) {
            const mien_summary *summary = &mesh->summaries[attribute][target];
            info.deltas[attribute] = (mien_delta_info){
                .moved = summary->moved,
                .bytes = (size_t)summary->row_units * MIEN_ROW_UNIT +
                         summary->run_count * sizeof(mien_run) + sizeof *summary,
                .exact = summary->exact != 0,
                .step = summary->step,
                .largest = summary->largest,
                .error = summary->error,
            };
        }
    }
    return info;
}

uint32_t mien_mesh_find_target(const mien_mesh *mesh, const char *name) {
    for (uint32_t target = 0; name && target < mesh->header->target_count; target++) {
        if (strcmp(mesh->names + mesh->name_offsets[target], name) == 0) {
            return target;
        }
    }
    return MIEN_NONE;
}

static bool mesh_has_range(const mien_mesh *mesh, mien_attribute attribute, size_t first,
                           size_t count) {
    return (unsigned)attribute < MIEN_ATTRIBUTE_COUNT && mesh->base[attribute] &&
           mien_size_add(first, count) <= mesh->header->vertex_count;
}

bool mien_mesh_read_base(const mien_mesh *mesh, mien_attribute attribute, size_t first,
                         size_t count, float *values) {
    if (!mesh_has_range(mesh, attribute, first, count)) {
        return false;
    }
    size_t width = mien_attribute_width(attribute);
    for (size_t vertex = first; vertex < first + count; vertex++) {
        const float *lane =
            mesh->base[attribute] + vertex / MIEN_BLOCK * MIEN_BLOCK * width + vertex % MIEN_BLOCK;
        for (size_t i = 0; i < width; i++) {
            *values++ = lane[i * MIEN_BLOCK];
        }
    }
    return true;
}

/* Where the vertices from `first` to `end` go: `components` floats each, `width` apart. */
typedef struct delta_window {
    size_t first, end, components, width;
    float *values;
} delta_window;

static void read_run_deltas(const mien_field *field, const mien_run *run, size_t tile,
                            const delta_window *window) {
    size_t start = tile * MIEN_TILE;
    size_t first_block = mien_size_max(window->first / MIEN_BLOCK, start) - start;
    size_t end_block = mien_size_min(mien_count_groups(window->end, MIEN_BLOCK) - start, MIEN_TILE);
    const unsigned char *row =
        field->rows + (size_t)run->first_unit * MIEN_ROW_UNIT + mien_run_bytes(run, first_block);
    for (size_t block = first_block; block < end_block; block++) {
        for (size_t form = 0; form < MIEN_ROW_FORM_COUNT; form++) {
            if (!(run->blocks[form] >> block & 1)) {
                continue;
            }
            float values[MIEN_ROW_VALUES];
            mien_read_row(row, form, values);
            row += mien_row_size(form);
            size_t origin = (start + block) * MIEN_BLOCK;
            size_t end = mien_size_min(origin + MIEN_BLOCK, window->end);
            for (size_t vertex = mien_size_max(origin, window->first); vertex < end; vertex++) {
                for (size_t i = 0; i < window->components; i++) {
                    window->values[(vertex - window->first) * window->width + i] =
                        values[i * MIEN_BLOCK + vertex - origin];
                }
            }
        }
    }
}

static void read_field_deltas(const mien_mesh *mesh, const mien_field *field, size_t target,
                              const delta_window *window) {
    size_t tile_size = MIEN_TILE * MIEN_BLOCK;
    for (size_t tile = window->first / tile_size; field->index && tile * tile_size < window->end;
         tile++) {
        const mien_run_index *index = &field->index[tile * mesh->index_words + target / 64];
        if (index->targets >> target % 64 & 1) {
            read_run_deltas(field, &field->runs[mien_run_number(index, target % 64)], tile, window);
        }
    }
}

bool mien_mesh_read_deltas(const mien_mesh *mesh, size_t target, mien_attribute attribute,
                           size_t first, size_t count, float *multiples) {
    if (!mesh_has_range(mesh, attribute, first, count) || target >= mesh->header->target_count) {
        return false;
    }
    if (count == 0) {
        return true;
    }
    size_t width = mien_delta_width(attribute);
    memset(multiples, 0, count * width * sizeof(float));
    read_field_deltas(
        mesh, &mesh->fields[attribute], target,
        &(delta_window){first, first + count, mien_size_min(width, 3), width, multiples});
    if (attribute == MIEN_COLORS) {
        read_field_deltas(mesh, &mesh->fields[MIEN_ALPHA_FIELD], target,
                          &(delta_window){first, first + count, 1, width, multiples + 3});
    }
    return true;
}

/* Which of one index word's targets have a row in a range of blocks. */
static uint64_t targets_with_rows(const mien_mesh *mesh, const mien_field *field, size_t word,
                                  size_t first_block, size_t end_block) {
    uint64_t found = 0;
    for (size_t start = first_block / MIEN_TILE * MIEN_TILE; field->index && start < end_block;
         start += MIEN_TILE) {
        const mien_run_index *index = &field->index[start / MIEN_TILE * mesh->index_words + word];
        uint64_t wanted = mien_low_bits(end_block - start) &
                          ~mien_low_bits(mien_size_max(first_block, start) - start);
        const mien_run *run = &field->runs[index->first_run];
        for (uint64_t left = index->targets; left; left &= left - 1, run++) {
            if (mien_run_blocks(run) & wanted) {
                found |= (uint64_t)1 << mien_lowest_bit(left);
            }
        }
    }
    return found;
}

size_t mien_mesh_list_targets(const mien_mesh *mesh, mien_attribute attribute, size_t first,
                              size_t count, uint32_t *targets) {
    if (count == 0 || !mesh_has_range(mesh, attribute, first, count)) {
        return 0;
    }
    size_t first_block = first / MIEN_BLOCK;
    size_t end_block = mien_count_groups(first + count, MIEN_BLOCK);
    size_t listed = 0;
    for (size_t word = 0; word < mesh->index_words; word++) {
        uint64_t found =
            targets_with_rows(mesh, &mesh->fields[attribute], word, first_block, end_block);
        if (attribute == MIEN_COLORS) {
            found |= targets_with_rows(mesh, &mesh->fields[MIEN_ALPHA_FIELD], word, first_block,
                                       end_block);
        }
        for (; found; found &= found - 1) {
            targets[listed++] = (uint32_t)(word * 64 + mien_lowest_bit(found));
        }
    }
    return listed;
}

bool mien_mesh_read_influences(const mien_mesh *mesh, size_t first, size_t count, uint16_t *joints,
                               float *weights) {
    if (!mesh->skin_starts || !mesh_has_range(mesh, MIEN_POSITIONS, first, count)) {
        return false;
    }
    size_t next = 0;
    for (size_t vertex = first; vertex < first + count; vertex++) {
        size_t end = next + mesh->header->influence_count;
        const uint32_t *starts = &mesh->skin_starts[vertex / MIEN_BLOCK];
        for (size_t row = starts[0]; row < starts[1]; row++) {
            float weight = mesh->skin_weights[row * MIEN_BLOCK + vertex % MIEN_BLOCK];
            if (weight > 0) {
                joints[next] = mesh->skin_joints[row];
                weights[next++] = weight;
            }
        }
        for (; next < end; next++) {
            joints[next] = 0;
            weights[next] = 0;
        }
    }
    return true;
}
