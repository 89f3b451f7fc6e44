/* One clip on its way through time. */
#ifndef MIEN_SRC_ANIM_TRACK_H
#define MIEN_SRC_ANIM_TRACK_H

#include "mien/player.h"

typedef struct mien_track {
    const mien_clip *clip; /* NULL if it is empty */
    mien_playback playback;
    double played; /* seconds of this cycle; as a float, small steps in a long take would be lost */
    float rate;
    bool playing;
} mien_track;

mien_track mien_track_start(const mien_play *play);

/* Returns whether the cursor may have moved. A once mode stops playing at its end. */
bool mien_track_advance(mien_track *track, float seconds);

float mien_track_cursor(const mien_track *track);
void mien_track_seek(mien_track *track, float cursor);

/* A hundred steps of 0.01F fall short of 1 by a rounding error, which must not cost a frame. */
static inline bool mien_time_is_up(double elapsed, double length) {
    return elapsed >= length * (1 - 0x1p-23);
}

#endif
