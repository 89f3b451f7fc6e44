/* libmien-io: writing files, whole or not at all. */
#ifndef MIEN_SAVE_H
#define MIEN_SAVE_H

#include "mien/io.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The old file stays intact until the new one is all on the disk, and lends it its permissions. A
 * symbolic link is followed. A pipe or a device, such as /dev/stdout, is simply written to. */
MIEN_API bool mien_save_bytes(const char *path, const void *bytes, size_t size, mien_error *error);

/* The same for contents that are written piece by piece. `write` need not check its writes, and
 * does not close the file. If it returns false, it fills in the error and nothing is saved. */
MIEN_API bool mien_save_with(const char *path,
                             bool (*write)(FILE *file, void *user, mien_error *error), void *user,
                             mien_error *error);

/* NULL or all zero gives the defaults. */
typedef struct mien_save_options {
    /* For .mien, as in mien_mesh_desc. For GLB, deltas within it are pruned; NULL loses nothing. */
    const float *tolerance;
    bool compress; /* GLB only: EXT_meshopt_compression */
} mien_save_options;

/* The path's ending chooses the format: .glb or .vrm, or .mien. */
MIEN_API bool mien_source_save(mien_source *source, const char *path,
                               const mien_save_options *options, mien_error *error);

#ifdef __cplusplus
}
#endif
#endif
