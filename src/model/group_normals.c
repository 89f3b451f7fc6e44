#include "base/arena.h"
#include "base/error.h"
#include "mien/normals.h"

mien_normals *mien_normals_create_for_group(const mien_model *model, size_t group,
                                            const mien_host *host, mien_error *error) {
    if (!model || group >= mien_model_describe(model)->group_count) {
        mien_error_set(error, MIEN_ERROR_ARGUMENT, "the model has no group %zu", group);
        return NULL;
    }
    const mien_group *drawn = &mien_model_describe(model)->groups[group];
    mien_arena arena = mien_arena_make(host);
    mien_patch *patches =
        mien_arena_reserve(&arena, drawn->primitive_count, sizeof *patches, error);
    const uint32_t no_triangles = 0;
    for (size_t i = 0; patches && i < drawn->primitive_count; i++) {
        const mien_primitive *primitive = &drawn->primitives[i];
        const mien_mesh *mesh = mien_model_mesh(model, primitive->mesh);
        patches[i] = primitive->topology == MIEN_TRIANGLES
                         ? (mien_patch){mesh, primitive->indices, primitive->index_count}
                         : (mien_patch){mesh, &no_triangles, 0};
    }
    mien_normals *normals =
        patches ? mien_normals_create(patches, drawn->primitive_count, host, error) : NULL;
    mien_arena_free(&arena);
    return normals;
}
