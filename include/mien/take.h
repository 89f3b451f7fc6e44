/* libmien-io: capture takes, as CSV from Live Link Face, Audio2Face, MediaPipe scripts and
 * spreadsheets. Read a take once, then bind it to any number of models. */
#ifndef MIEN_TAKE_H
#define MIEN_TAKE_H

#include "mien/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NULL or all zero gives the values as they were recorded. */
typedef struct mien_take_options {
    /* Rows or frame numbers per second, for a take without stamps; or the frame rate of timecode
     * that does not show its own. */
    double fps;
    float smoothing;      /* the seconds over which to average; blinks are spared */
    bool mirror;          /* swaps left and right in the names, and negates yaw and roll */
    const float *neutral; /* the time of a frame to subtract from all of them */
    const float *gain;    /* multiplies every value, after that */
    const char *name;     /* what messages call a take in memory */
    const mien_host *host;
} mien_take_options;

typedef struct mien_take mien_take;

MIEN_API mien_take *mien_take_load(const char *path, const mien_take_options *options,
                                   mien_error *error);
MIEN_API mien_take *mien_take_load_memory(const void *bytes, size_t size,
                                          const mien_take_options *options, mien_error *error);
MIEN_API void mien_take_destroy(mien_take *take);

typedef struct mien_take_info {
    const char *name;   /* the file's, without folder or extension */
    const char *timing; /* where the times came from, as a phrase: "timecode at 60 frames ..." */
    double frame_base;  /* of timecode, as given or inferred; otherwise 0 */
    const float *times; /* seconds from the first row, for each row */
    size_t row_count;
    const char *const *columns; /* their names, less stamps and counters */
    size_t column_count;
    const float *values; /* `column_count` for each row */
} mien_take_info;

MIEN_API const mien_take_info *mien_take_describe(const mien_take *take);

/* A clip that drives the model's channels by the columns' names. Columns that match nothing, or
 * are ambiguous, are named in a warning; if none matches, that is an error. */
MIEN_API mien_clip *mien_take_clip(const mien_take *take, const mien_model *model,
                                   mien_error *error);

/* The same for a model that is not packed, such as a source's. Edits that add or remove targets
 * renumber the channels, so make the clip last. */
MIEN_API mien_clip *mien_take_clip_for_desc(const mien_take *take, const mien_model_desc *desc,
                                            mien_error *error);

typedef enum mien_match {
    MIEN_MATCH_NONE,
    MIEN_MATCH_EXACT,
    MIEN_MATCH_SPELLING, /* but for letter case, separators, a prefix or how the side is written */
    MIEN_MATCH_BOTH_SIDES, /* an unsided column, for a left and a right channel */
    MIEN_MATCH_AMBIGUOUS   /* it fits several names, or several columns fit one: it drives none */
} mien_match;

typedef struct mien_take_column {
    const char *name;
    mien_match match;
    const uint32_t *channels; /* those that it drives or, if ambiguous, might have */
    size_t channel_count;
    float min, max; /* equal in a dead column, which never moves */
} mien_take_column;

typedef struct mien_take_report {
    const mien_take_column *columns;
    size_t column_count;
} mien_take_report;

/* How each column would bind. Head and eye angles are listed only if a channel has their name.
 * It warns of nothing, and a take that matches nothing is no error. The take must outlive it. */
MIEN_API mien_take_report *mien_take_report_create(const mien_take *take, const mien_model *model,
                                                   mien_error *error);
MIEN_API void mien_take_report_destroy(mien_take_report *report);

#ifdef __cplusplus
}
#endif
#endif
