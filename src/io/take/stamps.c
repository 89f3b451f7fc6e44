#include "io/take/stamps.h"

#include "base/error.h"
#include "io/take/spelling.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { DAY = 86400, MANY_ROWS = 20, LONG_TAKE_ROWS = 100, LONGEST_LIKELY_STEP = 4 };

/* A take's midnights show in its times, so the date and the zone are not needed. */
static const char *skip_date(const char *cell) {
    size_t length = strspn(cell, DIGITS "-/.");
    return length >= 8 && (cell[length] == ' ' || cell[length] == 'T') ? cell + length + 1 : cell;
}

/* One of a stamp's fields; only the last may have a fraction. */
static const char *read_field(const char *at, double *value) {
    char text[32] = {0};
    size_t length = strspn(at, DIGITS ".,");
    if (length >= sizeof text || !mien_csv_number(memcpy(text, at, length), value)) {
        return NULL;
    }
    bool is_last = at[length] != ':' && at[length] != ';';
    return is_last || strspn(at, DIGITS) == length ? at + length : NULL;
}

bool mien_read_stamp(const char *cell, mien_stamp *stamp, mien_stamp_form *form) {
    *stamp = (mien_stamp){0};
    *form = MIEN_STAMP_NUMBER;
    if (!strchr(cell, ':')) {
        return mien_csv_number(cell, &stamp->value);
    }
    *form = MIEN_STAMP_CLOCK;
    const char *start = skip_date(cell);
    const char *at = read_field(start, &stamp->value);
    for (int fields = 1; at && *at == ':' && fields < 3; fields++) {
        double field = 0;
        at = read_field(at + 1, &field);
        at = field < 61 ? at : NULL;
        stamp->value = stamp->value * 60 + field;
        if (at && fields == 2 && (*at == ':' || *at == ';')) {
            *form = *at == ':' ? MIEN_STAMP_TIMECODE : MIEN_STAMP_DROP_FRAME;
            at = read_field(at + 1, &stamp->frame);
        }
    }
    return at && (!*at || (start != cell && strchr("Z+-", *at)));
}

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* What the frame field shows of the base that it counts in. */
typedef struct frame_evidence {
    double highest;
    double step; /* the median from row to row within a second; 0 if there is none */
    size_t rollovers;
    bool varies;
} frame_evidence;

static bool is_rollover(const mien_stamp *stamp) {
    return stamp->value == stamp[-1].value + 1;
}

static bool gather_evidence(const mien_stamps *stamps, mien_arena *scratch, frame_evidence *seen,
                            mien_error *error) {
    double *steps = mien_arena_reserve(scratch, stamps->count, sizeof *steps, error);
    if (!steps) {
        return false;
    }
    size_t step_count = 0;
    *seen = (frame_evidence){.highest = stamps->list[0].frame};
    for (const mien_stamp *at = stamps->list + 1; at < stamps->list + stamps->count; at++) {
        if (at->value == at[-1].value && at->frame > at[-1].frame) {
            steps[step_count++] = at->frame - at[-1].frame;
        }
        seen->highest = fmax(seen->highest, at->frame);
        seen->rollovers += is_rollover(at);
        seen->varies |= at->frame != at[-1].frame;
    }
    qsort(steps, step_count, sizeof *steps, compare_doubles);
    seen->step = step_count > 0 ? steps[(step_count - 1) / 2] : 0;
    return true;
}

/* The base at which rows keep their usual step from one second into the next or, for uneven rows,
 * whose last frame is the highest seen. 0 if the stamps do not settle it. */
static double infer_base(const mien_stamps *stamps, frame_evidence seen) {
    static const double bases[] = {24, 25, 30, 48, 50, 60, 72, 90, 96, 100, 120, 240, 1000};
    double topped = 0;
    double elected = 0;
    size_t most_votes = 0;
    for (size_t i = 0; i < sizeof bases / sizeof bases[0]; i++) {
        size_t votes = 0;
        for (const mien_stamp *at = stamps->list + 1; at < stamps->list + stamps->count; at++) {
            double step = at->frame + bases[i] - at[-1].frame;
            votes += is_rollover(at) && fabs(step - seen.step) < fmax(0.5, bases[i] / 200);
        }
        if (bases[i] > seen.highest && votes > most_votes) {
            elected = bases[i];
            most_votes = votes;
        }
        topped = floor(seen.highest) + 1 == bases[i] ? bases[i] : topped;
    }
    if (most_votes > 0 && 2 * most_votes >= seen.rollovers) {
        return elected;
    }
    if (seen.highest >= 240 && seen.highest < 1000) {
        return 1000;
    }
    /* A row for every frame of several seconds shows any base, such as a webcam's 15. */
    if (topped == 0 && seen.rollovers >= 3 && round(seen.step) == 1) {
        return floor(seen.highest) + 1;
    }
    return seen.rollovers > 0 ? topped : 0;
}

/* Without the locale's decimal mark: "60" or "29.97". */
typedef struct rate_text {
    char text[32];
} rate_text;

static rate_text format_rate(double rate) {
    rate_text result;
    double thousandths = round(fmin(rate, 1e9) * 1000);
    int length = snprintf(result.text, sizeof result.text, "%.0f.%03.0f", floor(thousandths / 1000),
                          fmod(thousandths, 1000));
    while (result.text[length - 1] == '0') {
        length--;
    }
    result.text[length - (result.text[length - 1] == '.')] = 0;
    return result;
}

static bool choose_base(mien_take *take, const mien_stamps *stamps, frame_evidence seen, double fps,
                        double *rate, mien_error *error) {
    double base = infer_base(stamps, seen);
    bool given = round(fps) > seen.highest && (base == 0 || base == round(fps));
    if (given) {
        base = round(fps);
    } else if (base == 0 && seen.varies) {
        return MIEN_FAIL(error, MIEN_ERROR_DATA,
                         "the timecode is too short or uneven to show how many frames make a "
                         "second (more than %.0f); give --fps",
                         floor(seen.highest));
    } else if (fps > 0) {
        mien_warn(&take->arena.host, "%s: --fps %s is ignored, as the timecode does not fit it",
                  take->path, format_rate(fps).text);
    }
    *rate = given ? fps : base;
    if (stamps->form == MIEN_STAMP_DROP_FRAME) {
        *rate = base * 1000 / 1001;
    }
    take->info.frame_base = base;
    (void)snprintf(take->timing, sizeof take->timing, "timecode at %s frames a second (%s)",
                   format_rate(*rate).text, given ? "as given" : "inferred");
    if (base == 0) {
        (void)snprintf(take->timing, sizeof take->timing, "timecode in whole seconds");
    }
    return true;
}

static void pass_midnights(mien_stamps *stamps) {
    double days = 0;
    for (mien_stamp *at = stamps->list + 1; at < stamps->list + stamps->count; at++) {
        days += at->value + days * DAY < at[-1].value - DAY * 0.5;
        at->value += days * DAY;
    }
}

static bool stamp_precedes(const mien_stamp *a, const mien_stamp *b) {
    return a->value < b->value || (a->value == b->value && a->frame < b->frame);
}

/* Scripts that work out seconds and frames apart round one row into the wrong second. */
static void mend_seconds(const mien_take *take, mien_stamps *stamps) {
    size_t mended = 0;
    for (mien_stamp *at = stamps->list + 1; at + 1 < stamps->list + stamps->count; at++) {
        mien_stamp moved = *at;
        moved.value += stamp_precedes(at, at - 1) - stamp_precedes(at + 1, at);
        if (moved.value != at->value && stamp_precedes(at - 1, &moved) &&
            stamp_precedes(&moved, at + 1)) {
            *at = moved;
            mended++;
        }
    }
    if (mended > 0) {
        mien_warn(&take->arena.host,
                  "%s: the timecode is a second off on %zu of the rows; they are put between their "
                  "neighbours",
                  take->path, mended);
    }
}

/* Leaves frames since midnight in the stamps' values. */
static void count_frames(const mien_take *take, mien_stamps *stamps) {
    double base = take->info.frame_base;
    size_t held = 0;
    for (mien_stamp *at = stamps->list; at < stamps->list + stamps->count; at++) {
        double minutes = floor(at->value / 60);
        at->value = at->value * base + at->frame;
        if (stamps->form == MIEN_STAMP_DROP_FRAME) {
            /* Each minute but every tenth skips its first two labels, or four at base 60. */
            at->value -= round(base / 15) * (minutes - floor(minutes / 10));
        }
        /* A phone's clock is nudged as it follows its time source. */
        if (at > stamps->list && at->value < at[-1].value && at->value >= at[-1].value - 2) {
            at->value = at[-1].value;
            held++;
        }
    }
    if (held > 0) {
        mien_warn(&take->arena.host,
                  "%s: the timecode slips back by up to two frames on %zu of the rows; they keep "
                  "the time of the row before",
                  take->path, held);
    }
}

static bool time_by_timecode(mien_take *take, mien_stamps *stamps, double fps, mien_arena *scratch,
                             double *per_second, mien_error *error) {
    mend_seconds(take, stamps);
    frame_evidence seen;
    if (!gather_evidence(stamps, scratch, &seen, error) ||
        !choose_base(take, stamps, seen, fps, per_second, error)) {
        return false;
    }
    if (take->info.frame_base > 0) {
        count_frames(take, stamps);
    } else {
        *per_second = 1;
    }
    return true;
}

static bool time_by_rate(mien_take *take, const mien_stamps *stamps, double fps, double *per_second,
                         mien_error *error) {
    if (fps == 0 && stamps->count > 1) {
        return stamps->name
                   ? MIEN_FAIL(error, MIEN_ERROR_DATA,
                               "column \"%s\" numbers the frames, but no column gives the time; "
                               "give --fps",
                               stamps->name)
                   : MIEN_FAIL(error, MIEN_ERROR_DATA,
                               "no column gives the time (\"time\", \"Timecode\", "
                               "\"timestamp_ms\"); name one so, or give --fps");
    }
    *per_second = fps > 0 ? fps : 1;
    (void)snprintf(take->timing, sizeof take->timing, "%s at %s a second",
                   stamps->name ? "frame numbers" : "rows", format_rate(*per_second).text);
    return true;
}

static bool is_named(const mien_stamps *stamps, const char *word) {
    return strstr(mien_fold_name(stamps->name, strlen(stamps->name)).text, word) != NULL;
}

/* Scripts that imitate Live Link Face put frame numbers under "Timecode". */
static bool counts_frames(const mien_stamps *stamps) {
    bool whole = stamps->role == MIEN_ROLE_TIME && stamps->count >= MANY_ROWS &&
                 is_named(stamps, "timecode");
    for (size_t i = 0; whole && i < stamps->count; i++) {
        whole = stamps->list[i].value == floor(stamps->list[i].value);
    }
    return whole || stamps->role == MIEN_ROLE_FRAME;
}

/* Seconds, unless the rows are too far apart for a capture. Then at most one smaller unit gives a
 * camera's rate, as they differ by a thousand. */
static bool infer_unit(const mien_take *take, const mien_stamps *stamps, double *per_second,
                       mien_error *error) {
    double span = stamps->list[stamps->count - 1].value - stamps->list[0].value;
    double step = stamps->count > 1 ? span / (double)(stamps->count - 1) : 0;
    bool stamped = is_named(stamps, "timestamp");
    if (step <= LONGEST_LIKELY_STEP || (stamps->count < MANY_ROWS && !stamped)) {
        return true;
    }
    for (int i = 0; i < 3 && stamps->count >= (stamped ? MANY_ROWS : LONG_TAKE_ROWS); i++) {
        *per_second *= 1000;
        double rate = *per_second / step;
        if (rate >= 4 && rate <= 125) {
            mien_warn(&take->arena.host,
                      "%s: column \"%s\" has no unit; it is read in the one that gives %.0f rows a "
                      "second",
                      take->path, stamps->name, rate);
            return true;
        }
    }
    return MIEN_FAIL(error, MIEN_ERROR_DATA,
                     "column \"%s\" rises by about %.0f a row, so its unit is unclear; rename "
                     "it \"time_ms\", \"time_us\" or \"time_s\"",
                     stamps->name, step);
}

static bool time_by_clock(mien_take *take, const mien_stamps *stamps, double fps,
                          double *per_second, mien_error *error) {
    bool is_number = stamps->form == MIEN_STAMP_NUMBER;
    *per_second = is_number && stamps->role == MIEN_ROLE_TIMED_IN ? stamps->per_second : 1;
    if (is_number && stamps->role == MIEN_ROLE_TIME &&
        !infer_unit(take, stamps, per_second, error)) {
        return false;
    }
    if (fps > 0) {
        mien_warn(&take->arena.host, "%s: --fps is ignored, as column \"%s\" gives the time",
                  take->path, stamps->name);
    }
    static const char *const prefixes[] = {"", "milli", "micro", "nano"};
    (void)snprintf(take->timing, sizeof take->timing, "stamps in %sseconds",
                   prefixes[lround(log10(*per_second) / 3)]);
    return true;
}

static bool store_times(mien_take *take, const mien_stamps *stamps, double per_second,
                        mien_error *error) {
    float *times = mien_arena_reserve(&take->arena, stamps->count, sizeof *times, error);
    for (size_t i = 0; times && i < stamps->count; i++) {
        const mien_stamp *stamp = &stamps->list[i];
        double seconds = (stamp->value - stamps->list[0].value) / per_second;
        if (i > 0 && stamp->value < stamp[-1].value) {
            return MIEN_FAIL(error, MIEN_ERROR_DATA,
                             "line %zu: the time goes backward from line %zu; sort the rows, or "
                             "keep one take in each file",
                             stamp->line, stamp[-1].line);
        }
        if (seconds > FLT_MAX) {
            return MIEN_FAIL(error, MIEN_ERROR_DATA, "line %zu: the time is too large",
                             stamp->line);
        }
        times[i] = (float)seconds;
    }
    if (times && stamps->count > 1 && times[stamps->count - 1] == 0) {
        return MIEN_FAIL(error, MIEN_ERROR_DATA, "every row has the same time");
    }
    take->info.times = times;
    return times != NULL;
}

bool mien_time_take(mien_take *take, mien_stamps *stamps, double fps, mien_arena *scratch,
                    mien_error *error) {
    double per_second = 1;
    bool ok = false;
    if (stamps->form != MIEN_STAMP_NUMBER) {
        pass_midnights(stamps);
    }
    if (stamps->form >= MIEN_STAMP_TIMECODE) {
        ok = time_by_timecode(take, stamps, fps, scratch, &per_second, error);
    } else if (!stamps->name || (stamps->form == MIEN_STAMP_NUMBER && counts_frames(stamps))) {
        ok = time_by_rate(take, stamps, fps, &per_second, error);
    } else {
        ok = time_by_clock(take, stamps, fps, &per_second, error);
    }
    if (ok) {
        mien_spread_stamps(take, stamps, per_second);
    }
    return ok && store_times(take, stamps, per_second, error);
}
