/* Making models. A new one is written as a file and then read, like any other. */
#include "anim/transform.h"
#include "base/host.h"
#include "base/object.h"
#include "model/check.h"
#include "model/format.h"
#include "model/model.h"

#include <stdio.h>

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

mien_model *mien_model_store(const mien_model_desc *desc, mien_mesh *const *meshes,
                             mien_mesh **owners, mien_error *error) {
    mien_model *model = mien_object_create(sizeof *model, desc->host, error);
    mien_arena scratch = mien_arena_make(desc->host);
    mien_chunks chunks;
    bool ok = model && mien_write_tables(desc, &chunks, &scratch, error);
    for (size_t i = 0; ok && i < desc->mesh_count; i++) {
        chunks.list[i].data = mien_mesh_bytes(meshes[i], &chunks.list[i].size);
    }
    ok = ok && mien_write_file(&chunks, owners, &model->arena, &model->file, error) &&
         open_model_chunks(model, &chunks, error);
    return finish_model(model, ok, &scratch);
}

/* One exporter's slip is usually in every mesh, node or clip of a file. */
enum { MOST_WARNINGS = 5 };

static void warn_of_model(const mien_model_desc *desc, const char *message) {
    mien_warn(desc->host, "%s%s%s", desc->name ? desc->name : "", desc->name ? ": " : "", message);
}

static void warn_of_the_rest(const mien_model_desc *desc, size_t count, const char *what) {
    if (count > MOST_WARNINGS) {
        char message[96];
        (void)snprintf(message, sizeof message, "more warnings about %s are not shown: %zu", what,
                       count - MOST_WARNINGS);
        warn_of_model(desc, message);
    }
}

/* Stands between the packer and the host, to say which model and mesh a warning is about. */
typedef struct packing_relay {
    const mien_model_desc *desc;
    size_t mesh; /* SIZE_MAX if the message names its own place */
    size_t warning_count;
} packing_relay;

static void relay_packing_warning(void *user, const char *message) {
    packing_relay *relay = user;
    if (relay->warning_count++ >= MOST_WARNINGS) {
        return;
    }
    mien_error placed;
    mien_error_set(&placed, MIEN_OK, "%s", message);
    if (relay->mesh != SIZE_MAX) {
        fail_in_packed_mesh(relay->desc, relay->mesh, &placed);
    }
    warn_of_model(relay->desc, placed.message);
}

static void relay_packing_progress(void *user, const char *task, size_t done, size_t total) {
    mien_progress(((const packing_relay *)user)->desc->host, task, done, total);
}

static bool pack_model_meshes(const mien_model_desc *desc, mien_mesh **meshes, mien_error *error) {
    packing_relay relay = {.desc = desc};
    mien_host host = mien_host_resolve(desc->host);
    host.warn = relay_packing_warning;
    host.progress = relay_packing_progress;
    host.user = &relay;
    for (size_t i = 0, total = 0; i < desc->mesh_count; i++) {
        mien_mesh_desc mesh = desc->meshes[i];
        mesh.tolerance = desc->tolerance;
        mesh.host = &host;
        relay.mesh = i;
        meshes[i] = mien_mesh_create(&mesh, error);
        if (!meshes[i]) {
            return fail_in_packed_mesh(desc, i, error);
        }
        total = mien_size_add(total, mien_mesh_describe(meshes[i]).bytes);
        if (!mien_check_limit(total, host.limits.memory, "bytes of packed meshes", error)) {
            return false;
        }
    }
    warn_of_the_rest(desc, relay.warning_count, "meshes");
    return true;
}

static void warn_of_mended_rotations(const mien_model_desc *desc, const mien_clip *clips) {
    packing_relay relay = {.desc = desc, .mesh = SIZE_MAX};
    mien_host host = {.warn = relay_packing_warning, .user = &relay};
    for (size_t i = 0; i < desc->node_count; i++) {
        if (!desc->nodes[i].matrix && !mien_quat_is_unit(desc->nodes[i].rotation)) {
            mien_warn(&host, "node %zu: its rotation is scaled to length 1", i);
        }
    }
    for (size_t i = 0; i < desc->clip_count; i++) {
        mien_clip_warn(&clips[i], &host);
    }
    warn_of_the_rest(desc, relay.warning_count, "rotations");
}

static mien_model *pack_model(const mien_model_desc *desc, mien_arena *scratch, mien_error *error) {
    mien_mesh **meshes = mien_arena_allocate(scratch, desc->mesh_count, sizeof(mien_mesh *), error);
    mien_model *model = meshes && pack_model_meshes(desc, meshes, error)
                            ? mien_model_store(desc, meshes, meshes, error)
                            : NULL;
    for (size_t i = 0; meshes && i < desc->mesh_count; i++) {
        mien_mesh_destroy(meshes[i]);
    }
    return model;
}

mien_model *mien_model_create(const mien_model_desc *desc, mien_error *error) {
    if (!mien_check_given(desc, "description", error)) {
        return NULL;
    }
    mien_arena scratch = mien_arena_make(desc->host);
    mien_model_desc whole = *desc;
    bool ok = mien_complete_groups(&whole, &scratch, error) && mien_check_model_desc(&whole, error);
    mien_model *model = ok ? pack_model(&whole, &scratch, error) : NULL;
    mien_arena_free(&scratch);
    if (model) {
        warn_of_mended_rotations(desc, model->clips);
    }
    return model;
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

void mien_model_destroy(mien_model *model) {
    for (size_t i = 0; model && model->meshes && i < model->desc.mesh_count; i++) {
        mien_mesh_destroy(model->meshes[i]);
    }
    mien_object_destroy(model);
}
