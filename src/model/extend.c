/* Adding rules and clips to a model that is already packed. */
#include "base/object.h"
#include "model/model.h"

#include <string.h>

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
    mien_model *extended = ok ? mien_model_store(desc, model->meshes, NULL, error) : NULL;
    mien_arena_free(&trial.arena);
    return extended;
}
