/* Normals and tangents worked out from the morphed surface. Stacked targets need this, because a
 * sum of normal deltas is not the normal of the summed shape. */
#ifndef MIEN_NORMALS_H
#define MIEN_NORMALS_H

#include "mien/deform.h"
#include "mien/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Triangles drawn with one mesh. */
typedef struct mien_patch {
    const mien_mesh *mesh;
    const uint32_t *indices; /* three for each triangle; NULL takes the vertices in order */
    size_t index_count;
} mien_patch;

/* How the vertices of a surface are joined, and room to work. One thread uses it at a time. */
typedef struct mien_normals mien_normals;

/* Give all the patches that a node draws, so that the seams between them stay closed. They may
 * share meshes, which must outlive the result; the indices are not kept. Vertices turn as one if
 * they have the same position and normal, for as long as the targets keep them together. */
MIEN_API mien_normals *mien_normals_create(const mien_patch *patches, size_t patch_count,
                                           const mien_host *host, mien_error *error);

/* The same for a model's group, with a patch for each of its primitives. */
MIEN_API mien_normals *mien_normals_create_for_group(const mien_model *model, size_t group,
                                                     const mien_host *host, mien_error *error);
MIEN_API void mien_normals_destroy(mien_normals *normals);

/* mien_deform for each patch's job, in the patches' order, except that wherever the targets have
 * changed the surface, the authored normals and tangents turn with it before they are skinned.
 * Elsewhere the bits are those of mien_deform. Jobs that share a mesh must share their weights, and
 * need not all have outputs. It allocates nothing. */
MIEN_API bool mien_normals_deform(mien_normals *normals, const mien_job *jobs, size_t job_count,
                                  mien_error *error);

#ifdef __cplusplus
}
#endif
#endif
