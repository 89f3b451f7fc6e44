#include "subject.h"

#include <string.h>

static float *dense_deltas(subject_part *part, mien_attribute attribute, pool *memory) {
    size_t vertices = part->info.vertex_count;
    size_t targets = part->info.target_count;
    float *dense = pool_array(memory, (targets + 1) * vertices * 3, sizeof(float));
    float *packed = pool_array(memory, vertices * 3, sizeof(float));
    for (size_t target = 0; target < targets; target++) {
        mien_deltas deltas = mien_target_deltas(&part->source->targets[target], attribute);
        part->target_bytes[target][attribute] =
            mien_mesh_target(part->mesh, target).deltas[attribute].bytes;
        mien_mesh_read_deltas(part->mesh, target, attribute, 0, vertices, packed);
        for (size_t i = 0; deltas.data && i < deltas.count; i++) {
            size_t at = 3 * (deltas.vertices ? ((const uint32_t *)deltas.vertices)[i] : i);
            if (packed[at] != 0 || packed[at + 1] != 0 || packed[at + 2] != 0) {
                memcpy(dense + target * vertices * 3 + at, (const float *)deltas.data + 3 * i,
                       3 * sizeof(float));
            }
        }
    }
    mien_mesh_read_base(part->mesh, attribute, 0, vertices, dense + targets * vertices * 3);
    return dense;
}

/* Returns whether any lane is not 0. */
static bool pad_vertex(const subject_part *part, size_t row, size_t vertex, size_t lanes,
                       float *padded) {
    bool moves = false;
    for (size_t lane = 0; lane < lanes; lane++) {
        padded[lane] =
            lane % 4 < 3
                ? part->dense[lane / 4][(row * part->info.vertex_count + vertex) * 3 + lane % 4]
                : 0;
        moves |= padded[lane] != 0;
    }
    return moves;
}

/* Returns the number of entries. It only counts them while the lists have no room. */
static size_t fill_lists(const subject_part *part, padded_lists *lists) {
    size_t count = 0;
    for (size_t target = 0; target < part->info.target_count; target++) {
        for (size_t vertex = 0; vertex < part->info.vertex_count; vertex++) {
            float entry[8];
            if (vertex % LIST_CHUNK == 0) {
                lists->starts[target * part->chunks + vertex / LIST_CHUNK] = count;
            }
            if (!pad_vertex(part, target, vertex, lists->lanes, entry)) {
                continue;
            }
            if (lists->entries) {
                uint32_t offset = (uint32_t)(vertex * lists->lanes * sizeof(float)) + OFFSET_BIAS;
                memcpy(&entry[3], &offset, sizeof offset);
                memcpy(lists->entries + count * lists->lanes, entry, lists->lanes * sizeof(float));
            }
            count++;
        }
    }
    return lists->starts[part->info.target_count * part->chunks] = count;
}

static padded_lists make_lists(const subject_part *part, size_t lanes, pool *memory) {
    padded_lists lists = {.lanes = lanes};
    lists.base = pool_array(memory, part->chunks * LIST_CHUNK, lanes * sizeof(float));
    lists.starts = pool_array(memory, part->info.target_count * part->chunks + 1, sizeof(size_t));
    for (size_t vertex = 0; vertex < part->info.vertex_count; vertex++) {
        pad_vertex(part, part->info.target_count, vertex, lanes, lists.base + vertex * lanes);
    }
    lists.entries = pool_array(memory, fill_lists(part, &lists), lanes * sizeof(float));
    fill_lists(part, &lists);
    return lists;
}

static sorted_skin sort_skin(const subject_part *part, pool *memory) {
    size_t vertices = part->info.vertex_count;
    size_t most = part->info.influence_count;
    sorted_skin skin = {.influences = most,
                        .joints = pool_array(memory, vertices * most, sizeof(uint16_t)),
                        .weights = pool_array(memory, vertices * most, sizeof(float)),
                        .order = pool_array(memory, vertices, sizeof(uint32_t)),
                        .starts = pool_array(memory, part->chunks * most + 1, sizeof(size_t))};
    mien_mesh_read_influences(part->mesh, 0, vertices, skin.joints, skin.weights);
    size_t sorted = 0;
    for (size_t group = 0; group < part->chunks * most; group++) {
        size_t first = group / most * LIST_CHUNK;
        size_t count = group % most + 1;
        for (size_t vertex = first; vertex < vertices && vertex < first + LIST_CHUNK; vertex++) {
            const float *weights = skin.weights + vertex * most;
            if (weights[count - 1] > 0 && (count == most || weights[count] == 0)) {
                skin.order[sorted++] = (uint32_t)vertex;
            }
        }
        skin.starts[group + 1] = sorted;
    }
    return skin;
}

static void prepare_part(subject_part *part, pool *memory) {
    part->info = mien_mesh_describe(part->mesh);
    part->chunks = (part->info.vertex_count + LIST_CHUNK - 1) / LIST_CHUNK;
    part->morphs = part->info.target_count > 0;
    part->target_bytes = pool_array(memory, part->info.target_count, sizeof *part->target_bytes);
    for (mien_attribute attribute = 0; attribute <= MIEN_NORMALS && part->info.has[attribute];
         attribute++) {
        part->dense[attribute] = dense_deltas(part, attribute, memory);
        part->lists[attribute] = make_lists(part, attribute == MIEN_NORMALS ? 8 : 4, memory);
    }
    if (part->info.joint_count) {
        part->skin = sort_skin(part, memory);
    }
}

subject prepare_subject(const mien_model *model, const mien_model_desc *desc) {
    size_t count;
    const mien_part *parts = mien_model_parts(model, &count);
    subject made = {.model = model};
    made.parts = pool_array(&made.memory, count, sizeof *made.parts);
    for (size_t i = 0; i < count; i++) {
        /* Primitives that share a mesh share its deformed vertices too. */
        bool skipped = desc->meshes[parts[i].mesh].positions.count == 0;
        for (size_t k = i; k-- > 0 && parts[k].node == parts[i].node;) {
            skipped |= parts[k].mesh == parts[i].mesh;
        }
        if (!skipped) {
            subject_part *part = &made.parts[made.part_count++];
            *part = (subject_part){.part = i,
                                   .node = parts[i].node,
                                   .mesh = mien_model_mesh(model, parts[i].mesh),
                                   .source = &desc->meshes[parts[i].mesh]};
            prepare_part(part, &made.memory);
        }
    }
    return made;
}
