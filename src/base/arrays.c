#include "base/arrays.h"

#include "base/checked.h"
#include "base/error.h"
#include "base/hash.h"

#include <string.h>

enum { ARRAY_PROBE_LIMIT = 64 };

static mien_array *probe_arrays(mien_array_set *set, const mien_array *key) {
    for (size_t probe = 0; probe < ARRAY_PROBE_LIMIT; probe++) {
        mien_array *slot = &set->slots[((size_t)(key->hash >> 32) + probe) & (set->slot_count - 1)];
        if (!slot->data) {
            set->count++;
            *slot = *key;
            return slot;
        }
        if (slot->hash == key->hash && slot->bytes == key->bytes &&
            (slot->data == key->data ||
             (set->by_content && memcmp(slot->data, key->data, key->bytes) == 0))) {
            return slot;
        }
    }
    set->overflow = *key;
    return &set->overflow;
}

static bool grow_array_set(mien_array_set *set, mien_error *error) {
    mien_array *old = set->slots;
    size_t old_count = set->slot_count;
    size_t slot_count = mien_size_max(32, old_count * 2);
    mien_array *slots = mien_arena_allocate(set->arena, slot_count, sizeof *slots, error);
    if (!slots) {
        return false;
    }
    set->slots = slots;
    set->slot_count = slot_count;
    set->count = 0;
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].data) {
            probe_arrays(set, &old[i]);
        }
    }
    mien_arena_release(set->arena, old, old_count * sizeof *old);
    return true;
}

mien_array *mien_array_find(mien_array_set *set, const void *data, size_t bytes,
                            mien_error *error) {
    if (set->count >= set->slot_count / 2 && !grow_array_set(set, error)) {
        return NULL;
    }
    uint64_t place[2] = {(uintptr_t)data, bytes};
    uint64_t hash = set->by_content ? mien_hash(data, bytes) : mien_hash(place, sizeof place);
    return probe_arrays(set, &(mien_array){.data = data, .bytes = bytes, .hash = hash});
}

bool mien_check_present(const void *data, size_t count, const char *what, mien_error *error) {
    return data || count == 0 || MIEN_FAIL(error, MIEN_ERROR_DATA, "%s are missing", what);
}

bool mien_check_floats(mien_array_set *set, const float *values, size_t count, const char *what,
                       mien_error *error) {
    if (!values || count == 0) {
        return mien_check_present(values, count, what, error);
    }
    mien_array *array = mien_array_find(set, values, count * sizeof *values, error);
    if (!array) {
        return false;
    }
    array->finite = array->finite || mien_floats_are_finite(values, count);
    return array->finite || MIEN_FAIL(error, MIEN_ERROR_DATA, "%s are not all finite", what);
}

bool mien_scan_indices(mien_array_set *set, const uint32_t *indices, size_t count, const char *what,
                       uint32_t *highest, mien_error *error) {
    *highest = 0;
    if (!indices || count == 0) {
        return mien_check_present(indices, count, what, error);
    }
    mien_array *array = mien_array_find(set, indices, count * sizeof *indices, error);
    if (!array) {
        return false;
    }
    if (!array->numbered) {
        uint32_t most = 0;
        for (size_t i = 0; i < count; i++) {
            most = indices[i] > most ? indices[i] : most;
        }
        array->number = most;
        array->numbered = true;
    }
    *highest = array->number;
    return true;
}
