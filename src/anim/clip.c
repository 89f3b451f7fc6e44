#include "anim/clip.h"

#include "anim/curve.h"
#include "anim/transform.h"
#include "base/error.h"
#include "base/host.h"
#include "base/object.h"

#include <math.h>

static bool check_key_times(const mien_curve *curve, mien_array_set *seen, mien_error *error) {
    if (curve->key_count == 0) {
        return MIEN_FAIL(error, MIEN_ERROR_DATA, "it has no keys");
    }
    if (!mien_check_limit(curve->key_count, seen->arena->host.limits.keys, "keys", error) ||
        !mien_check_floats(seen, curve->times, curve->key_count, "the key times", error)) {
        return false;
    }
    mien_array *times =
        mien_array_find(seen, curve->times, curve->key_count * sizeof(float), error);
    if (!times) {
        return false;
    }
    for (size_t key = 1; !times->ascending && key < curve->key_count; key++) {
        if (curve->times[key] < curve->times[key - 1]) {
            return MIEN_FAIL(error, MIEN_ERROR_DATA, "key %zu has an earlier time than key %zu",
                             key, key - 1);
        }
    }
    times->ascending = true;
    return true;
}

static bool scan_rotation_keys(mien_clip *clip, const mien_curve *curve, mien_array_set *seen,
                               mien_error *error) {
    if (curve->property != MIEN_ROTATION || curve->interpolation == MIEN_CUBIC) {
        return true;
    }
    mien_array *keys =
        mien_array_find(seen, curve->values, curve->key_count * sizeof(float[4]), error);
    if (!keys) {
        return false;
    }
    for (size_t key = 0; !keys->seen_as_rotations && key < curve->key_count; key++) {
        clip->mends_rotations =
            clip->mends_rotations || !mien_quat_is_unit(curve->values + 4 * key);
    }
    keys->seen_as_rotations = true;
    return true;
}

void mien_clip_warn(const mien_clip *clip, const mien_host *host) {
    if (clip->mends_rotations) {
        mien_warn(host, "animation \"%s\": rotations are scaled to length 1", clip->desc.name);
    }
}

static bool add_clip_curve(mien_clip *clip, const mien_curve *curve, mien_array_set *seen,
                           mien_error *error) {
    if ((unsigned)curve->property > MIEN_SCALE || (unsigned)curve->interpolation > MIEN_CUBIC) {
        return MIEN_FAIL(error, MIEN_ERROR_DATA, "its property or interpolation is unknown");
    }
    if (mien_curve_width(curve) == 0) {
        return MIEN_FAIL(error, MIEN_ERROR_DATA, "it drives no channels");
    }
    size_t value_count = mien_curve_value_count(curve);
    size_t value_limit = seen->arena->host.limits.memory / sizeof(float);
    if (!check_key_times(curve, seen, error) ||
        !mien_check_limit(value_count, value_limit, "key values", error) ||
        !mien_check_floats(seen, curve->values, value_count, "the key values", error) ||
        !scan_rotation_keys(clip, curve, seen, error)) {
        return false;
    }
    clip->duration = fmaxf(clip->duration, curve->times[curve->key_count - 1]);

    bool channels = curve->property == MIEN_CHANNELS;
    uint32_t highest = curve->node;
    if (channels && !mien_scan_indices(seen, curve->channels, curve->channel_count, "the channels",
                                       &highest, error)) {
        return false;
    }
    size_t *needed = channels ? &clip->channels_needed : &clip->nodes_needed;
    *needed = mien_size_max(*needed, mien_size_add(highest, 1));
    return true;
}

bool mien_clip_borrow(mien_clip *clip, const mien_clip_desc *desc, mien_array_set *seen,
                      mien_error *error) {
    *clip = (mien_clip){.desc = *desc};
    if (!mien_check_present(desc->curves, desc->curve_count, "the curves", error)) {
        return false;
    }
    size_t limit = mien_channel_limit(&seen->arena->host.limits);
    for (size_t i = 0, columns = 0; i < desc->curve_count; i++) {
        columns = mien_size_add(columns, mien_curve_width(&desc->curves[i]));
        if (!mien_check_limit(columns, limit, "animated values", error) ||
            !add_clip_curve(clip, &desc->curves[i], seen, error)) {
            return MIEN_FAIL_IN(error, "curve %zu", i);
        }
    }
    return true;
}

bool mien_clip_fits(const mien_clip *clip, size_t channel_count, size_t node_count,
                    mien_status status, mien_error *error) {
    if (clip->channels_needed > channel_count) {
        return MIEN_FAIL(error, status, "the clip drives channel %zu, but the model has %zu",
                         clip->channels_needed - 1, channel_count);
    }
    return clip->nodes_needed <= node_count ||
           MIEN_FAIL(error, status, "the clip drives node %zu, but the model has %zu",
                     clip->nodes_needed - 1, node_count);
}

static const void *copy_keys_once(mien_arena *arena, mien_array_set *seen, const void *data,
                                  size_t count, mien_error *error) {
    mien_array *array = mien_array_find(seen, data, count * sizeof(float), error);
    if (array && !array->copy) {
        array->copy = mien_arena_copy(arena, data, count, sizeof(float), error);
    }
    return array ? array->copy : NULL;
}

static bool own_curve(mien_curve *curve, mien_arena *arena, mien_array_set *seen,
                      mien_error *error) {
    if (curve->property == MIEN_CHANNELS) {
        curve->channels = copy_keys_once(arena, seen, curve->channels, curve->channel_count, error);
        if (!curve->channels) {
            return false;
        }
    } else {
        curve->channels = NULL;
        curve->channel_count = 0;
    }
    curve->times = copy_keys_once(arena, seen, curve->times, curve->key_count, error);
    if (!curve->times) {
        return false;
    }
    curve->values =
        copy_keys_once(arena, seen, curve->values, mien_curve_value_count(curve), error);
    return curve->values != NULL;
}

static bool own_clip_desc(mien_clip_desc *desc, mien_arena *arena, mien_array_set *seen,
                          mien_error *error) {
    mien_curve *curves =
        mien_arena_copy(arena, desc->curves, desc->curve_count, sizeof *curves, error);
    if (!curves) {
        return false;
    }
    for (size_t i = 0; i < desc->curve_count; i++) {
        if (!own_curve(&curves[i], arena, seen, error)) {
            return false;
        }
    }
    desc->curves = curves;
    desc->name = mien_arena_string(arena, desc->name, error);
    return desc->name != NULL;
}

mien_clip *mien_clip_create(const mien_clip_desc *desc, const mien_host *host, mien_error *error) {
    if (!mien_check_given(desc, "description", error)) {
        return NULL;
    }
    mien_arena *arena = mien_object_create(sizeof *arena, host, error);
    if (!arena) {
        return NULL;
    }
    mien_arena scratch = mien_arena_make(host);
    mien_array_set seen = {.arena = &scratch};
    mien_clip *clip = mien_arena_allocate(arena, 1, sizeof *clip, error);
    bool made = clip && mien_clip_borrow(clip, desc, &seen, error) &&
                own_clip_desc(&clip->desc, arena, &seen, error);
    mien_arena_free(&scratch);
    if (!made) {
        mien_arena_free(arena);
        return NULL;
    }
    clip->arena = arena;
    mien_clip_warn(clip, host);
    return clip;
}

void mien_clip_destroy(mien_clip *clip) {
    if (clip) {
        mien_object_destroy(clip->arena);
    }
}

const mien_clip_desc *mien_clip_describe(const mien_clip *clip) {
    return &clip->desc;
}

float mien_clip_duration(const mien_clip *clip) {
    return clip->duration;
}
