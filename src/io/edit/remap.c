#include "base/twins.h"
#include "io/edit/draft.h"
#include "io/edit/sheet.h"

#include <string.h>

/* A 128-bit sum of hashes of all that tells a vertex apart, so that no table of targets by
 * vertices is needed. */
typedef struct signature {
    uint64_t halves[2];
} signature;

static uint64_t stir(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* A 0 adds nothing, as a delta may be listed or left out. */
static void sign(signature *sum, uint64_t place, const float *values, size_t count) {
    for (size_t c = 0; c < count; c++) {
        uint32_t bits;
        memcpy(&bits, &values[c], sizeof bits);
        for (uint64_t half = 0; half < 2 && values[c] != 0; half++) {
            sum->halves[half] += stir(stir(8 * place + 2 * c + half + 1) + bits);
        }
    }
}

static void sign_attribute(const mien_mesh_desc *mesh, mien_attribute attribute, bool with_base,
                           signature *sums) {
    const float *base = with_base ? mien_desc_stream(mesh, attribute).data : NULL;
    size_t width = mien_attribute_width(attribute);
    for (size_t v = 0; base && v < mesh->positions.count; v++) {
        sign(&sums[v], attribute, base + v * width, width);
    }
    width = mien_delta_width(attribute);
    for (size_t t = 0; t < mesh->target_count; t++) {
        mien_deltas deltas = mien_target_deltas(&mesh->targets[t], attribute);
        for (size_t i = 0; i < mien_delta_count(deltas); i++) {
            sign(&sums[mien_delta_vertex(deltas, i)], 8 * ((uint64_t)t + 1) + attribute,
                 (const float *)deltas.data + i * width, width);
        }
    }
}

static void sign_skin(const mien_mesh_desc *mesh, signature *sums) {
    const uint16_t *joints = mesh->joints.data;
    const float *weights = mesh->joint_weights.data;
    for (size_t v = 0, at = 0; joints && v < mesh->positions.count; v++) {
        bool weighted = false;
        for (size_t i = 0; i < mesh->influence_count; i++, at++) {
            sign(&sums[v], 8 * (uint64_t)joints[at] + MIEN_ATTRIBUTE_COUNT, &weights[at], 1);
            weighted |= weights[at] != 0;
        }
        if (!weighted && mesh->influence_count > 0) {
            sign(&sums[v], 8 * (uint64_t)joints[v * mesh->influence_count] + MIEN_ATTRIBUTE_COUNT,
                 &(float){1}, 1);
        }
    }
}

/* For each vertex, the first with the same skin and the same values of the attributes up to `last`.
 */
static uint32_t *find_alike(const mien_mesh_desc *mesh, mien_attribute last, bool with_base,
                            mien_arena *scratch, mien_error *error) {
    signature *sums = mien_arena_allocate(scratch, mesh->positions.count, sizeof *sums, error);
    if (!sums) {
        return NULL;
    }
    for (int attribute = MIEN_POSITIONS; attribute <= (int)last; attribute++) {
        sign_attribute(mesh, (mien_attribute)attribute, with_base, sums);
    }
    sign_skin(mesh, sums);
    return mien_find_twins(scratch, sums, mesh->positions.count, 4, error);
}

static bool check_request(const mien_source *source, size_t mesh, const void *remap,
                          mien_error *error) {
    if (!source || !remap) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "remapping needs a source and a table");
    }
    return mesh < source->desc.mesh_count ||
           MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "there is no mesh %zu: the model has %zu", mesh,
                     source->desc.mesh_count);
}

bool mien_source_merge_map(const mien_source *source, size_t mesh, mien_merge merge,
                           uint32_t *remap, size_t *new_count, mien_error *error) {
    if (!check_request(source, mesh, remap, error)) {
        return false;
    }
    const mien_mesh_desc *own = &source->desc.meshes[mesh];
    mien_arena scratch = mien_arena_make(source->desc.host);
    const uint32_t *twins = find_alike(
        own, merge == MIEN_MERGE_POSITIONS ? MIEN_POSITIONS : MIEN_COLORS, true, &scratch, error);
    uint32_t count = 0;
    for (size_t v = 0; twins && v < own->positions.count; v++) {
        remap[v] = twins[v] == v ? count++ : remap[twins[v]];
    }
    if (new_count) {
        *new_count = count;
    }
    bool found = twins;
    mien_arena_free(&scratch);
    return found;
}

typedef struct remapping {
    mien_edit edit;
    size_t mesh;
    const uint32_t *remap;
    size_t old_count, new_count;
    uint32_t *firsts; /* for each new vertex, the old one that it keeps */
} remapping;

static bool find_firsts(remapping *work) {
    mien_edit *edit = &work->edit;
    if (work->new_count > work->old_count) {
        return MIEN_FAIL(edit->error, MIEN_ERROR_ARGUMENT, "%zu vertices cannot become %zu",
                         work->old_count, work->new_count);
    }
    const uint32_t *alike =
        find_alike(&edit->meshes[work->mesh], MIEN_POSITIONS, false, &edit->scratch, edit->error);
    work->firsts = alike ? mien_edit_allocate(edit, work->new_count, sizeof(uint32_t)) : NULL;
    if (!work->firsts) {
        return false;
    }
    memset(work->firsts, 0xFF, work->new_count * sizeof(uint32_t));
    for (uint32_t v = 0; v < work->old_count; v++) {
        uint32_t to = work->remap[v];
        if (to == MIEN_NONE) {
            continue;
        }
        if (to >= work->new_count) {
            return MIEN_FAIL(edit->error, MIEN_ERROR_ARGUMENT,
                             "vertex %zu goes to %zu, of only %zu", (size_t)v, (size_t)to,
                             work->new_count);
        }
        work->firsts[to] = work->firsts[to] == MIEN_NONE ? v : work->firsts[to];
        if (alike[v] != alike[work->firsts[to]]) {
            return MIEN_FAIL(
                edit->error, MIEN_ERROR_ARGUMENT,
                "vertices %zu and %zu cannot be merged: a target or the skin moves them apart",
                (size_t)work->firsts[to], (size_t)v);
        }
    }
    for (size_t to = 0; to < work->new_count; to++) {
        if (work->firsts[to] == MIEN_NONE) {
            return MIEN_FAIL(edit->error, MIEN_ERROR_ARGUMENT, "no vertex goes to %zu", to);
        }
    }
    return true;
}

static bool remap_stream(remapping *work, mien_stream *stream, size_t size) {
    if (!stream->data) {
        return true;
    }
    unsigned char *values = mien_edit_allocate(&work->edit, work->new_count, size);
    for (size_t v = 0; values && v < work->new_count; v++) {
        memcpy(values + v * size, (const unsigned char *)stream->data + work->firsts[v] * size,
               size);
    }
    *stream = (mien_stream){values, work->new_count, 0};
    return values;
}

static bool remap_attribute(remapping *work, mien_attribute attribute, mien_target *targets,
                            mien_sheet *sheet) {
    mien_mesh_desc *mesh = &work->edit.meshes[work->mesh];
    mien_stream stream = mien_desc_stream(mesh, attribute);
    bool ok = remap_stream(work, &stream, mien_attribute_width(attribute) * sizeof(float));
    mien_desc_set_stream(mesh, attribute, stream);
    size_t width = mien_delta_width(attribute);
    for (size_t t = 0; ok && t < mesh->target_count; t++) {
        mien_deltas deltas = mien_target_deltas(&targets[t], attribute);
        for (size_t i = 0; i < mien_delta_count(deltas); i++) {
            uint32_t v = mien_delta_vertex(deltas, i);
            if (work->remap[v] != MIEN_NONE && work->firsts[work->remap[v]] == v) {
                mien_sheet_put(sheet, work->remap[v], (const float *)deltas.data + i * width,
                               width);
            }
        }
        ok = !deltas.data || mien_sheet_take(sheet, 0, work->new_count, width,
                                             &work->edit.source->arena, &deltas, work->edit.error);
        mien_target_set_deltas(&targets[t], attribute, deltas);
    }
    return ok;
}

static bool remap_indices(remapping *work, mien_primitive *primitive) {
    size_t count = primitive->indices ? primitive->index_count : work->old_count;
    uint32_t *indices = mien_edit_allocate(&work->edit, count, sizeof *indices);
    for (size_t i = 0; indices && i < count; i++) {
        size_t old = primitive->indices ? primitive->indices[i] : i;
        indices[i] = work->remap[old];
        if (indices[i] == MIEN_NONE) {
            return MIEN_FAIL(work->edit.error, MIEN_ERROR_ARGUMENT,
                             "vertex %zu is drawn, so it cannot be dropped", old);
        }
    }
    primitive->indices = indices;
    primitive->index_count = count;
    return indices;
}

static bool remap_primitives(remapping *work) {
    mien_edit *edit = &work->edit;
    for (size_t g = 0; g < edit->desc.group_count; g++) {
        mien_primitive *own = NULL;
        for (size_t p = 0; p < edit->groups[g].primitive_count; p++) {
            if (edit->groups[g].primitives[p].mesh != work->mesh) {
                continue;
            }
            own = own ? own : mien_edit_primitives(edit, g);
            if (!own || !remap_indices(work, &own[p])) {
                return false;
            }
        }
    }
    return true;
}

static bool remap_mesh(remapping *work) {
    mien_edit *edit = &work->edit;
    mien_mesh_desc *mesh = &edit->meshes[work->mesh];
    work->old_count = mesh->positions.count;
    mien_sheet sheet;
    mien_target *targets = NULL;
    bool ok =
        find_firsts(work) && remap_primitives(work) &&
        mien_sheet_begin(&sheet, work->new_count, &edit->scratch, edit->error) &&
        (targets = mien_edit_copy(edit, mesh->targets, mesh->target_count, sizeof *targets)) &&
        remap_stream(work, &mesh->joints, mesh->influence_count * sizeof(uint16_t)) &&
        remap_stream(work, &mesh->joint_weights, mesh->influence_count * sizeof(float));
    for (int attribute = 0; ok && attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        ok = remap_attribute(work, (mien_attribute)attribute, targets, &sheet);
    }
    mesh->targets = targets;
    const uint32_t *origins = edit->vertex_origins[work->mesh].vertices;
    for (size_t v = 0; ok && origins && v < work->new_count; v++) {
        work->firsts[v] = origins[work->firsts[v]];
    }
    edit->vertex_origins[work->mesh].vertices = work->firsts;
    return ok;
}

bool mien_source_remap(mien_source *source, size_t mesh, const uint32_t *remap, size_t new_count,
                       mien_error *error) {
    remapping work = {.mesh = mesh, .remap = remap, .new_count = new_count};
    return check_request(source, mesh, remap, error) &&
           mien_edit_end(&work.edit,
                         mien_edit_begin(&work.edit, source, error) && remap_mesh(&work));
}
