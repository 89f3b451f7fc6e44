/* A model's channels and the names that they answer to. */
#ifndef MIEN_SRC_RIG_CHANNELS_H
#define MIEN_SRC_RIG_CHANNELS_H

#include "mien/model.h"
#include "rig/names.h"

/* In rising order of precedence. */
enum { MIEN_TARGET_NAMES, MIEN_RIG_NAMES, MIEN_ALIAS_NAMES, MIEN_NAME_KINDS };

typedef struct mien_channels {
    mien_channel *list;
    size_t count;
    size_t target_count; /* those of nodes; the rig's follow */
    uint32_t *firsts;    /* for each node, and one more for the rig */
    mien_names names[MIEN_NAME_KINDS];
} mien_channels;

/* The description's nodes and groups have been checked, and its rig with mien_check_rig. */
MIEN_API bool mien_channels_build(mien_channels *channels, const mien_model_desc *desc,
                                  mien_arena *arena, mien_error *error);

MIEN_API uint32_t mien_channels_find(const mien_channels *channels, const char *name, size_t from);

/* The first that answers to the name, or an error that suggests another. */
bool mien_channels_require(const mien_channels *channels, const char *name, uint32_t *channel,
                           mien_error *error);

/* The channel of a node's first target with this name, or MIEN_NONE. */
uint32_t mien_channels_find_target(const mien_channels *channels, const char *name, uint32_t node);

#endif
