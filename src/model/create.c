/* Making models. A new one is written as a file and then read, like any other. */
#include "base/host.h"
#include "base/object.h"
#include "model/check.h"
#include "model/format.h"
#include "model/model.h"

#include <string.h>

/* Users know a packed mesh by the first primitive that draws it. */
static bool fail_in_packed_mesh(const mien_model_desc *desc, size_t mesh, mien_error *error) {
    for (size_t g = 0; g < desc->group_count; g++) {
        for (size_t i = 0; i < desc->groups[g].primitive_count; i++) {
            if (desc->groups[g].primitives[i].mesh == mesh) {
                mien_fail_at("primitive", i, NULL, error);
                return mien_fail_at("mesh", g, desc->groups[g].name, error);
            }
        }
    }
    return mien_fail_at("vertex set", mesh, NULL, error);
}

static bool open_model_chunks(mien_model *model, const mien_chunks *chunks, mien_error *error) {
    mien_arena *arena = &model->arena;
    size_t count = chunks->mesh_count;
    bool ok = mien_check_limit(count, arena->host.limits.nodes, "meshes", error) &&
              mien_read_tables(chunks, &model->desc, arena, error);
    model->skinned = mien_allocate_next(arena, count, sizeof(bool), &ok, error);
    model->meshes = mien_allocate_next(arena, count, sizeof(mien_mesh *), &ok, error);
    for (size_t i = 0; ok && i < count; i++) {
        mien_chunk chunk = chunks->list[i];
        model->meshes[i] = mien_mesh_open(chunk.data, chunk.size, &arena->host, error);
        if (!model->meshes[i]) {
            return fail_in_packed_mesh(&model->desc, i, error);
        }
        model->skinned[i] = mien_mesh_describe(model->meshes[i]).joint_count > 0;
    }
    return ok && mien_model_derive(model, error);
}

static mien_model *finish_model(mien_model *model, bool ok, mien_arena *scratch) {
    mien_arena_free(scratch);
    if (!ok) {
        mien_model_destroy(model);
    }
    return ok ? model : NULL;
}

/* `owners` is as for mien_write_file. */
static bool store_model(mien_model *model, const mien_model_desc *desc, mien_mesh *const *meshes,
                        mien_mesh **owners, mien_arena *scratch, mien_error *error) {
    mien_chunks chunks;
    if (!mien_write_tables(desc, &chunks, scratch, error)) {
        return false;
    }
    for (size_t i = 0; i < desc->mesh_count; i++) {
        chunks.list[i].data = mien_mesh_bytes(meshes[i], &chunks.list[i].size);
    }
    return mien_write_file(&chunks, owners, &model->arena, &model->file, error) &&
           open_model_chunks(model, &chunks, error);
}

static bool pack_model_meshes(const mien_model_desc *desc, mien_mesh **meshes,
                              const mien_limits *limits, mien_error *error) {
    for (size_t i = 0, total = 0; i < desc->mesh_count; i++) {
        mien_mesh_desc mesh = desc->meshes[i];
        mesh.tolerance = desc->tolerance;
        mesh.host = desc->host;
        meshes[i] = mien_mesh_create(&mesh, error);
        if (!meshes[i]) {
            return fail_in_packed_mesh(desc, i, error);
        }
        total = mien_size_add(total, mien_mesh_describe(meshes[i]).bytes);
        if (!mien_check_limit(total, limits->memory, "bytes of packed meshes", error)) {
            return false;
        }
    }
    return true;
}

mien_model *mien_model_create(const mien_model_desc *desc, mien_error *error) {
    if (!mien_check_model_desc(desc, error)) {
        return NULL;
    }
    mien_arena scratch = mien_arena_make(desc->host);
    mien_model *model = mien_object_create(sizeof *model, desc->host, error);
    bool ok = model != NULL;
    mien_mesh **meshes =
        mien_allocate_next(&scratch, desc->mesh_count, sizeof(mien_mesh *), &ok, error);
    ok = ok && pack_model_meshes(desc, meshes, &scratch.host.limits, error) &&
         store_model(model, desc, meshes, meshes, &scratch, error);
    for (size_t i = 0; meshes && i < desc->mesh_count; i++) {
        mien_mesh_destroy(meshes[i]);
    }
    return finish_model(model, ok, &scratch);
}

mien_model *mien_model_open(const void *bytes, size_t size, const mien_host *host,
                            mien_error *error) {
    mien_model *model = mien_object_create(sizeof *model, host, error);
    if (!model) {
        return NULL;
    }
    mien_arena scratch = mien_arena_make(host);
    mien_chunks chunks;
    model->file = (mien_chunk){bytes, bytes ? size : 0};
    bool ok = mien_read_file_chunks(model->file, &chunks, &scratch, error) &&
              open_model_chunks(model, &chunks, error);
    return finish_model(model, ok, &scratch);
}

typedef struct list_joiner {
    mien_arena *scratch;
    bool ok;
    mien_error *error;
} list_joiner;

static const void *join_lists(list_joiner *joiner, const void *list, size_t *count,
                              const void *more, size_t more_count, size_t size) {
    if (more_count == 0) {
        return list;
    }
    joiner->ok = joiner->ok && mien_check_present(more, more_count, "the additions", joiner->error);
    unsigned char *joined = mien_allocate_next(joiner->scratch, mien_size_add(*count, more_count),
                                               size, &joiner->ok, joiner->error);
    if (!joined) {
        return list;
    }
    if (*count != 0) {
        memcpy(joined, list, *count * size);
    }
    memcpy(joined + *count * size, more, more_count * size);
    *count += more_count;
    return joined;
}

static void join_rigs(list_joiner *joiner, mien_rig *rig, const mien_rig *more) {
    rig->expressions =
        join_lists(joiner, rig->expressions, &rig->expression_count, more->expressions,
                   more->expression_count, sizeof(mien_expression));
    rig->inbetweens = join_lists(joiner, rig->inbetweens, &rig->inbetween_count, more->inbetweens,
                                 more->inbetween_count, sizeof(mien_inbetween));
    rig->correctives =
        join_lists(joiner, rig->correctives, &rig->corrective_count, more->correctives,
                   more->corrective_count, sizeof(mien_corrective));
    rig->aliases = join_lists(joiner, rig->aliases, &rig->alias_count, more->aliases,
                              more->alias_count, sizeof(mien_alias));
}

/* New expressions push the channels of in-betweens along, and a new alias may take one's place. */
static bool check_channels_kept(const mien_model *model, const mien_model *extended,
                                mien_error *error) {
    size_t first = model->channels.target_count + model->desc.rig.expression_count;
    size_t needed = 0;
    for (size_t i = 0; i < model->desc.clip_count; i++) {
        needed = mien_size_max(needed, model->clips[i].channels_needed);
    }
    for (size_t i = first; i < needed; i++) {
        const char *name = model->channels.list[i].name;
        if (strcmp(name, extended->channels.list[i].name) != 0) {
            return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT,
                             "the new rules would renumber channel \"%s\" under the model's clips",
                             name);
        }
    }
    return true;
}

mien_model *mien_model_extend(const mien_model *model, const mien_rig *rig,
                              const mien_clip_desc *clips, size_t clip_count, mien_error *error) {
    if (!mien_check_given(model, "model", error)) {
        return NULL;
    }
    const mien_host *host = &model->arena.host;
    mien_model trial = {
        .arena = mien_arena_make(host), .desc = model->desc, .meshes = model->meshes};
    mien_model_desc *desc = &trial.desc;
    list_joiner joiner = {&trial.arena, true, error};
    desc->clips =
        join_lists(&joiner, desc->clips, &desc->clip_count, clips, clip_count, sizeof *clips);
    if (rig) {
        join_rigs(&joiner, &desc->rig, rig);
    }
    bool ok =
        joiner.ok && mien_model_derive(&trial, error) && check_channels_kept(model, &trial, error);
    mien_model *extended = ok ? mien_object_create(sizeof *extended, host, error) : NULL;
    ok = extended && store_model(extended, desc, model->meshes, NULL, &trial.arena, error);
    return finish_model(extended, ok, &trial.arena);
}

void mien_model_destroy(mien_model *model) {
    for (size_t i = 0; model && model->meshes && i < model->desc.mesh_count; i++) {
        mien_mesh_destroy(model->meshes[i]);
    }
    mien_object_destroy(model);
}
