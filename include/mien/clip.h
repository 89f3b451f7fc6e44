/* Clips: curves for the channels and joints that they drive, and only those. */
#ifndef MIEN_CLIP_H
#define MIEN_CLIP_H

#include "mien/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mien_property {
    MIEN_CHANNELS,    /* `channel_count` floats for each key */
    MIEN_TRANSLATION, /* 3 floats */
    MIEN_ROTATION,    /* a quaternion: x, y, z, w */
    MIEN_SCALE        /* 3 floats */
} mien_property;

typedef enum mien_interpolation { MIEN_LINEAR, MIEN_STEP, MIEN_CUBIC } mien_interpolation;

typedef struct mien_curve {
    mien_property property;
    uint32_t node;            /* for translation, rotation and scale */
    const uint32_t *channels; /* for MIEN_CHANNELS: the model's channel for each column */
    size_t channel_count;

    mien_interpolation interpolation;
    const float *times; /* seconds, never decreasing */
    size_t key_count;
    /* A row for each key; for MIEN_CUBIC three, as in glTF: in-tangent, value, out-tangent. */
    const float *values;
} mien_curve;

typedef struct mien_clip_desc {
    const char *name;
    const mien_curve *curves;
    size_t curve_count;
} mien_clip_desc;

typedef struct mien_clip mien_clip;

/* Checks and copies the caller's keys. */
MIEN_API mien_clip *mien_clip_create(const mien_clip_desc *desc, const mien_host *host,
                                     mien_error *error);
MIEN_API void mien_clip_destroy(mien_clip *clip);

MIEN_API const mien_clip_desc *mien_clip_describe(const mien_clip *clip);

/* The time of the last key, in seconds. */
MIEN_API float mien_clip_duration(const mien_clip *clip);

/* Writes one row of values. The first and last keys hold outside the curve. */
MIEN_API void mien_curve_sample(const mien_curve *curve, float time, float *values);

#ifdef __cplusplus
}
#endif
#endif
