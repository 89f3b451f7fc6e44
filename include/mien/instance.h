/* An instance: one pose of a model. Set its channels and nodes, update it, then deform its parts.
 * Only mien_instance_create allocates. */
#ifndef MIEN_INSTANCE_H
#define MIEN_INSTANCE_H

#include "mien/deform.h"
#include "mien/model.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mien_instance mien_instance;

/* Starts updated, in the default pose. The model must outlive it. */
MIEN_API mien_instance *mien_instance_create(const mien_model *model, const mien_host *host,
                                             mien_error *error);
MIEN_API void mien_instance_destroy(mien_instance *instance);

/* Back to the default channel values and node transforms. */
MIEN_API void mien_instance_reset(mien_instance *instance);

/* A value for each of the model's channels, to read or write. */
MIEN_API float *mien_instance_channels(mien_instance *instance);

/* Sets every channel that has this name. An unknown one is an error that suggests the nearest. */
MIEN_API bool mien_instance_set(mien_instance *instance, const char *name, float value,
                                mien_error *error);

/* Sets every node's channels by index. Extra values are ignored and missing ones are 0. */
MIEN_API bool mien_instance_set_weights(mien_instance *instance, const float *weights, size_t count,
                                        mien_error *error);

/* Sets the channels and nodes that the clip drives, and leaves the rest. */
MIEN_API bool mien_instance_sample(mien_instance *instance, const mien_clip *clip, float time,
                                   mien_error *error);

/* Works out target weights through the rig, and world and joint matrices. */
MIEN_API bool mien_instance_update(mien_instance *instance, mien_error *error);

/* One of the model's parts in world space, as of the last update: add outputs and deform it. The
 * job points into the instance. Its mesh is NULL past the last part. */
MIEN_API mien_job mien_instance_job(const mien_instance *instance, size_t part);

#ifdef __cplusplus
}
#endif
#endif
