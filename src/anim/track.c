#include "anim/track.h"

#include "anim/clip.h"

#include <math.h>

static bool track_loops(const mien_track *track) {
    return track->playback >= MIEN_LOOP_FORWARD;
}

static double track_cycle(const mien_track *track) {
    bool pingpong = track->playback == MIEN_ONCE_PINGPONG || track->playback == MIEN_LOOP_PINGPONG;
    return (pingpong ? 2.0 : 1.0) * track->clip->duration;
}

static void set_track_played(mien_track *track, double played) {
    double cycle = track_cycle(track);
    if (played >= cycle) {
        played = track_loops(track) && cycle > 0 ? fmod(played, cycle) : cycle;
    }
    track->played = played;
}

mien_track mien_track_start(const mien_play *play) {
    mien_track track = {.clip = play->clip,
                        .playback = play->playback,
                        .rate = play->rate == 0 ? 1 : play->rate,
                        .playing = play->clip != NULL};
    if (track.clip) {
        set_track_played(&track, play->offset);
    }
    return track;
}

bool mien_track_advance(mien_track *track, float seconds) {
    if (!track->playing) {
        return false;
    }
    double step = (double)seconds * track->rate;
    double played = track->played + step;
    if (!track_loops(track) && mien_time_is_up(played, track_cycle(track))) {
        track->played = track_cycle(track);
        track->playing = false;
        return true;
    }
    /* A paused loop stays on its last frame if it was put there. */
    if (step > 0) {
        set_track_played(track, played);
    }
    return step > 0;
}

/* The time at which the cursor would be 0 if it is going backward, or else 0. */
static double track_return_time(const mien_track *track) {
    bool backward = track->playback == MIEN_ONCE_BACKWARD || track->playback == MIEN_LOOP_BACKWARD;
    return backward || track->played > track->clip->duration ? track_cycle(track) : 0;
}

float mien_track_cursor(const mien_track *track) {
    return track->clip ? (float)fabs(track_return_time(track) - track->played) : 0;
}

void mien_track_seek(mien_track *track, float cursor) {
    cursor = fminf(fmaxf(cursor, 0), track->clip->duration);
    track->played = fabs(track_return_time(track) - cursor);
}
