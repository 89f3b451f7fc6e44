/* One layer of a player: a clip, and the fade to it from whatever the layer showed before. */
#ifndef MIEN_SRC_ANIM_LAYER_H
#define MIEN_SRC_ANIM_LAYER_H

#include "anim/pose.h"
#include "anim/track.h"

typedef struct mien_layer {
    mien_track track;
    mien_track outgoing; /* if it is empty during a fade, `from` stands still */
    float fade;          /* its length; 0 once it has ended */
    double faded;
    mien_layer_pose shown, from;
    bool stale; /* `shown` is behind the tracks; never so for a held pose */
    bool completed;

    mien_blending blending;
    float weight;
    float *channel_mask, *node_mask;
} mien_layer;

bool mien_layer_allocate(mien_layer *layer, size_t channel_count, size_t node_count,
                         mien_arena *arena, mien_error *error);
void mien_layer_play(mien_layer *layer, const mien_play *play);
void mien_layer_hold(mien_layer *layer);

/* Brings `shown` up to date, and returns whether it may have changed. */
bool mien_layer_advance(mien_layer *layer, float seconds);

/* Fills `room` values: those given, then 0; or all 1 for NULL. */
void mien_fill_mask(float *mask, size_t room, const float *values, size_t count);

#endif
