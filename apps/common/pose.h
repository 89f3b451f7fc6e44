/* The POSE options, which several commands share. */
#ifndef MIEN_APPS_COMMON_POSE_H
#define MIEN_APPS_COMMON_POSE_H

#include "common/options.h"
#include "mien/instance.h"

/* --set, --weights, --clip and --time. A command that has these also has take_options. */
extern const option_group pose_options;

/* Reports options that need another, such as --time with no clip, and returns the exit status. */
int check_pose_usage(const arguments *given);

typedef struct posed_model {
    const arguments *given;
    mien_instance *instance;
    const mien_clip *clip; /* --clip, or NULL */
    mien_clip *take;       /* --take, or NULL */
} posed_model;

/* Makes an instance and poses it at --time. On failure there is nothing to close. */
bool pose_open(posed_model *posed, const arguments *given, const mien_model *model,
               mien_error *error);
void pose_close(posed_model *posed);

/* Applies the defaults, the clip, the take, --weights and --set, in that order, and updates. */
bool pose_at(posed_model *posed, float time, mien_error *error);

#endif
