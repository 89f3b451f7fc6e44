#include "io/source.h"

mien_source *mien_source_begin(const char *name, const mien_host *host, mien_error *error) {
    mien_arena arena = mien_arena_make(host);
    mien_source *source = mien_arena_allocate(&arena, 1, sizeof *source, error);
    const char *copy = source ? mien_arena_string(&arena, name, error) : NULL;
    if (!copy) {
        mien_arena_free(&arena);
        return NULL;
    }
    *source = (mien_source){.arena = arena, .name = copy, .scale = 1};
    source->desc.host = &source->arena.host;
    return source;
}

void mien_source_destroy(mien_source *source) {
    if (!source) {
        return;
    }
    if (source->document) {
        source->release_document(source->document);
    }
    mien_arena_free(&source->arena);
}

const mien_model_desc *mien_source_describe(const mien_source *source) {
    return &source->desc;
}
