#include "mien/normals.h"

#include "base/checked.h"
#include "base/error.h"
#include "base/host.h"
#include "base/twins.h"
#include "deform/normals_fans.h"

#include <string.h>

enum { CORNER_COST = 32 }; /* its memory and its time, as bytes */

typedef struct normals_patch {
    const mien_mesh *mesh;
    size_t number; /* of the first patch with this mesh */
    size_t first_vertex, vertex_count;
    size_t influence_count;
    uint16_t *joints;
    float *joint_weights;
} normals_patch;

struct mien_normals {
    mien_arena arena;
    mien_fans fans;
    normals_patch *patches;
    size_t patch_count;
    bool *is_turned; /* by vertex */
};

static size_t patch_index_count(const mien_patch *patch) {
    size_t count =
        patch->indices ? patch->index_count : mien_mesh_describe(patch->mesh).vertex_count;
    return count - count % 3;
}

static bool check_normals_patch(const mien_patch *patch, size_t number, mien_error *error) {
    size_t vertex_count = mien_mesh_describe(patch->mesh).vertex_count;
    for (size_t i = 0; patch->indices && i < patch->index_count; i++) {
        if (patch->indices[i] >= vertex_count) {
            return MIEN_FAIL(error, MIEN_ERROR_DATA, "patch %zu draws vertex %lu of %zu", number,
                             (unsigned long)patch->indices[i], vertex_count);
        }
    }
    return true;
}

static uint32_t *find_shared_meshes(mien_arena *arena, const mien_patch *patches, size_t count,
                                    mien_error *error) {
    uint32_t(*keys)[3] = mien_arena_reserve(arena, count, sizeof *keys, error);
    for (size_t i = 0; keys && i < count; i++) {
        uint64_t address = (uintptr_t)patches[i].mesh;
        for (int part = 0; part < 3; part++) {
            keys[i][part] = (uint32_t)(address >> 24 * part) & 0xFFFFFF;
        }
    }
    return keys ? mien_find_twins(arena, keys, count, 3, error) : NULL;
}

/* Lays the meshes end to end, each once. */
static bool place_normals_patches(mien_normals *normals, const mien_patch *patches,
                                  mien_error *error) {
    size_t count = normals->patch_count;
    const uint32_t *firsts = find_shared_meshes(&normals->arena, patches, count, error);
    normals->patches =
        firsts ? mien_arena_reserve(&normals->arena, count, sizeof(normals_patch), error) : NULL;
    if (!normals->patches) {
        return false;
    }
    size_t vertex_count = 0;
    size_t index_count = 0;
    size_t mesh_bytes = 0;
    bool tangents = false;
    for (size_t i = 0; i < count; i++) {
        mien_mesh_info info = mien_mesh_describe(patches[i].mesh);
        normals->patches[i] = (normals_patch){.mesh = patches[i].mesh,
                                              .number = firsts[i],
                                              .first_vertex = vertex_count,
                                              .vertex_count = info.vertex_count,
                                              .influence_count = info.influence_count};
        vertex_count = mien_size_add(vertex_count, firsts[i] == i ? info.vertex_count : 0);
        index_count = mien_size_add(index_count, patch_index_count(&patches[i]));
        mesh_bytes += firsts[i] == i ? info.bytes : 0;
        tangents |= info.has[MIEN_TANGENTS];
    }
    return mien_check_expansion(mien_size_mul(index_count, CORNER_COST), mesh_bytes,
                                &normals->arena.host.limits, "the patches' triangles", error) &&
           mien_fans_begin(&normals->fans, vertex_count, index_count, tangents, &normals->arena,
                           error);
}

static bool read_normals_patch(mien_normals *normals, normals_patch *patch, mien_error *error) {
    const mien_fans *fans = &normals->fans;
    float *const arrays[] = {fans->positions, fans->normals, fans->tangents, fans->texcoords};
    for (int i = MIEN_POSITIONS; i <= MIEN_TEXCOORDS && arrays[i]; i++) {
        mien_attribute attribute = (mien_attribute)i;
        mien_mesh_read_base(patch->mesh, attribute, 0, patch->vertex_count,
                            arrays[i] + patch->first_vertex * mien_attribute_width(attribute));
    }
    size_t count = mien_size_mul(patch->vertex_count, patch->influence_count);
    patch->joints = mien_arena_reserve(&normals->arena, count, sizeof(uint16_t), error);
    patch->joint_weights =
        patch->joints ? mien_arena_reserve(&normals->arena, count, sizeof(float), error) : NULL;
    if (patch->joint_weights) {
        mien_mesh_read_influences(patch->mesh, 0, patch->vertex_count, patch->joints,
                                  patch->joint_weights);
    }
    return patch->joint_weights;
}

static bool build_normals(mien_normals *normals, const mien_patch *patches, mien_error *error) {
    if (!place_normals_patches(normals, patches, error)) {
        return false;
    }
    size_t cursor = 0;
    for (size_t i = 0; i < normals->patch_count; i++) {
        normals_patch *patch = &normals->patches[i];
        if (!check_normals_patch(&patches[i], i, error)) {
            return false;
        }
        if (patch->number != i) {
            *patch = normals->patches[patch->number];
        } else if (!read_normals_patch(normals, patch, error)) {
            return false;
        }
        mien_fans_add_triangles(&normals->fans, &cursor, patch->first_vertex, patches[i].indices,
                                patch_index_count(&patches[i]));
    }
    normals->is_turned =
        mien_arena_allocate(&normals->arena, normals->fans.vertex_count, sizeof(bool), error);
    return normals->is_turned && mien_fans_finish(&normals->fans, &normals->arena, error);
}

mien_normals *mien_normals_create(const mien_patch *patches, size_t patch_count,
                                  const mien_host *host, mien_error *error) {
    if (!patches) {
        mien_error_set(error, MIEN_ERROR_ARGUMENT, "the patches are NULL");
        return NULL;
    }
    for (size_t i = 0; i < patch_count; i++) {
        if (!patches[i].mesh) {
            mien_error_set(error, MIEN_ERROR_ARGUMENT, "patch %zu has no mesh", i);
            return NULL;
        }
    }
    mien_arena arena = mien_arena_make(host);
    mien_normals *normals = mien_arena_allocate(&arena, 1, sizeof *normals, error);
    if (!normals) {
        return NULL;
    }
    *normals = (mien_normals){.arena = arena, .patch_count = patch_count};
    if (!build_normals(normals, patches, error)) {
        mien_normals_destroy(normals);
        return NULL;
    }
    return normals;
}

void mien_normals_destroy(mien_normals *normals) {
    if (normals) {
        mien_arena_free(&normals->arena);
    }
}

/* Morphs without placing, and widens `slack` to what packing may have put between two copies. */
static bool morph_normals_patch(mien_fans *fans, const normals_patch *patch, const mien_job *job,
                                float *slack, mien_error *error) {
    mien_job morph = {
        .mesh = job->mesh,
        .weights = job->weights,
        .weight_count = job->weight_count,
        .positions = {fans->morphed + 3 * patch->first_vertex, patch->vertex_count, 0},
        .kernel = job->kernel};
    float bound = 0;
    if (!mien_deform(&morph, error) || !mien_pose_error(&morph, MIEN_POSITIONS, &bound, error)) {
        return false;
    }
    *slack = fmaxf(*slack, 2 * bound);
    for (size_t v = patch->first_vertex; v < patch->first_vertex + patch->vertex_count; v++) {
        const float *now = fans->morphed + 3 * v;
        const float *rest = fans->positions + 3 * v;
        if (now[0] != rest[0] || now[1] != rest[1] || now[2] != rest[2]) {
            mien_fans_mark(fans, (uint32_t)v);
        }
    }
    return true;
}

/* The columns of the matrix that places one vertex; false if nothing does. */
static bool placing_columns(const normals_patch *patch, const mien_job *job, size_t vertex,
                            mien_vector columns[3]) {
    bool skinned = job->joints && patch->influence_count > 0;
    if (!skinned && !job->transform) {
        return false;
    }
    columns[0] = columns[1] = columns[2] = (mien_vector){0, 0, 0};
    for (size_t i = 0; i < (skinned ? patch->influence_count : 1); i++) {
        size_t at = vertex * patch->influence_count + i;
        float weight = skinned ? patch->joint_weights[at] : 1;
        const float *matrix =
            skinned ? job->joints + 16 * (size_t)patch->joints[at] : job->transform;
        for (size_t c = 0; c < 3 && weight != 0; c++) {
            columns[c] = mien_vector_advance(columns[c], mien_vector_load(matrix + 4 * c), weight);
        }
    }
    return true;
}

static mien_vector mix_columns(const mien_vector columns[3], mien_vector by) {
    mien_vector sum = mien_vector_scale(columns[0], by.x);
    return mien_vector_advance(mien_vector_advance(sum, columns[1], by.y), columns[2], by.z);
}

/* The inverse transpose, but for its length. */
static mien_vector place_turned_normal(const mien_vector columns[3], mien_vector normal) {
    mien_vector cofactors[3] = {mien_vector_cross(columns[1], columns[2]),
                                mien_vector_cross(columns[2], columns[0]),
                                mien_vector_cross(columns[0], columns[1])};
    float sign = mien_vector_dot(columns[0], cofactors[0]) < 0 ? -1.0F : 1.0F;
    return mix_columns(cofactors, mien_vector_scale(normal, sign));
}

/* One without a direction leaves what mien_deform wrote, as does a tangent's w. */
static void write_turned(mien_output output, size_t width, size_t vertex, mien_vector direction) {
    if (mien_vector_normalize(&direction)) {
        size_t stride = output.stride ? output.stride : width * sizeof(float);
        memcpy((unsigned char *)output.data + vertex * stride, &direction, sizeof direction);
    }
}

static void write_turned_patch(const mien_normals *normals, const normals_patch *patch,
                               const mien_job *job) {
    for (size_t v = 0; v < patch->vertex_count; v++) {
        size_t at = patch->first_vertex + v;
        if (!normals->is_turned[at]) {
            continue;
        }
        mien_vector columns[3];
        bool placed = placing_columns(patch, job, v, columns);
        if (job->normals.data) {
            mien_vector normal = normals->fans.turned_normals[at];
            write_turned(job->normals, 3, v,
                         placed ? place_turned_normal(columns, normal) : normal);
        }
        if (job->tangents.data && normals->fans.tangents) {
            mien_vector tangent = normals->fans.turned_tangents[at];
            write_turned(job->tangents, 4, v, placed ? mix_columns(columns, tangent) : tangent);
        }
    }
}

static bool check_normals_jobs(const mien_normals *normals, const mien_job *jobs, size_t count,
                               mien_error *error) {
    if (!normals || (!jobs && count > 0) || count != normals->patch_count) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "normals need one job for each patch");
    }
    for (size_t i = 0; i < count; i++) {
        if (jobs[i].mesh != normals->patches[i].mesh) {
            return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "job %zu lacks its patch's mesh", i);
        }
    }
    return true;
}

bool mien_normals_deform(mien_normals *normals, const mien_job *jobs, size_t job_count,
                         mien_error *error) {
    if (!check_normals_jobs(normals, jobs, job_count, error) ||
        !mien_deform_batch(jobs, job_count, error)) {
        return false;
    }
    mien_fans *fans = &normals->fans;
    float slack = 0;
    bool morphed = true;
    for (size_t i = 0; morphed && i < job_count; i++) {
        morphed = normals->patches[i].number != i ||
                  morph_normals_patch(fans, &normals->patches[i], &jobs[i], &slack, error);
    }
    mien_fans_turn(fans, slack);
    memset(normals->is_turned, 0, fans->vertex_count * sizeof(bool));
    for (size_t i = 0; i < fans->turned_count; i++) {
        normals->is_turned[fans->turned[i]] = true;
    }
    for (size_t i = 0; morphed && i < job_count; i++) {
        if (jobs[i].normals.data || jobs[i].tangents.data) {
            write_turned_patch(normals, &normals->patches[i], &jobs[i]);
        }
    }
    return morphed;
}
