#include "anim/layer.h"

#include "base/object.h"

void mien_fill_mask(float *mask, size_t room, const float *values, size_t count) {
    for (size_t i = 0; i < room; i++) {
        mask[i] = !values ? 1 : i < count ? values[i] : 0;
    }
}

bool mien_layer_allocate(mien_layer *layer, size_t channel_count, size_t node_count,
                         mien_arena *arena, mien_error *error) {
    *layer = (mien_layer){.weight = 1};
    bool ok = mien_layer_pose_allocate(&layer->shown, channel_count, node_count, arena, error) &&
              mien_layer_pose_allocate(&layer->from, channel_count, node_count, arena, error);
    layer->channel_mask = mien_allocate_next(arena, channel_count, sizeof(float), &ok, error);
    layer->node_mask = mien_allocate_next(arena, node_count, sizeof(float), &ok, error);
    if (ok) {
        mien_fill_mask(layer->channel_mask, channel_count, NULL, 0);
        mien_fill_mask(layer->node_mask, node_count, NULL, 0);
    }
    return ok;
}

static void refresh_layer(mien_layer *layer) {
    if (!layer->stale) {
        return;
    }
    layer->stale = false;
    mien_layer_pose_sample(&layer->shown, layer->track.clip, mien_track_cursor(&layer->track));
    if (layer->outgoing.clip) {
        mien_layer_pose_sample(&layer->from, layer->outgoing.clip,
                               mien_track_cursor(&layer->outgoing));
    }
    if (layer->fade > 0) {
        mien_layer_pose_fade(&layer->shown, &layer->from, (float)(layer->faded / layer->fade));
    }
}

void mien_layer_play(mien_layer *layer, const mien_play *play) {
    /* A lone clip plays on as it fades out. A mixture is frozen, which never makes a jump however
     * many fades are begun. */
    bool plays_on = play->fade > 0 && layer->fade == 0;
    if (play->fade > 0) {
        refresh_layer(layer);
        mien_layer_pose shown = layer->shown;
        layer->shown = layer->from;
        layer->from = shown;
    }
    layer->outgoing = plays_on ? layer->track : (mien_track){.clip = NULL};
    layer->track = mien_track_start(play);
    layer->fade = play->fade;
    layer->faded = 0;
    layer->stale = true;
    layer->completed = false;
}

void mien_layer_hold(mien_layer *layer) {
    refresh_layer(layer);
    layer->track = layer->outgoing = (mien_track){.clip = NULL};
    layer->fade = 0;
    layer->completed = false;
}

bool mien_layer_advance(mien_layer *layer, float seconds) {
    bool was_playing = layer->track.playing;
    if (mien_track_advance(&layer->track, seconds)) {
        layer->stale = true;
    }
    layer->completed = was_playing && !layer->track.playing;
    if (layer->fade > 0 && seconds > 0) {
        layer->stale = true;
        layer->faded += seconds;
        mien_track_advance(&layer->outgoing, seconds);
        if (mien_time_is_up(layer->faded, layer->fade)) {
            layer->fade = 0;
            layer->outgoing = (mien_track){.clip = NULL};
        }
    }
    bool changed = layer->stale;
    refresh_layer(layer);
    return changed;
}
