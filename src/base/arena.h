/* All the memory of one object or one job: counted against the host's limit, and freed together,
 * so that a failure half way needs no unwinding. */
#ifndef MIEN_SRC_BASE_ARENA_H
#define MIEN_SRC_BASE_ARENA_H

#include "mien/base.h"

typedef struct mien_arena_chunk mien_arena_chunk;

/* It may be moved by assignment, also into memory that it owns. */
typedef struct mien_arena {
    mien_host host; /* resolved */
    mien_arena_chunk *chunks;
    unsigned char *spare; /* small allocations share a chunk; this is what is left of it */
    size_t spare_size;
    size_t used;
} mien_arena;

MIEN_API mien_arena mien_arena_make(const mien_host *host);
MIEN_API void mien_arena_free(mien_arena *arena);

/* Zeroed; aligned to 16 bytes, or to 64 from 1 KiB up. NULL only on failure, even for no bytes. */
MIEN_API void *mien_arena_allocate(mien_arena *arena, size_t count, size_t size, mien_error *error);

/* The same but not zeroed, for large buffers that the caller fills. */
MIEN_API void *mien_arena_reserve(mien_arena *arena, size_t count, size_t size, mien_error *error);

MIEN_API void *mien_arena_copy(mien_arena *arena, const void *data, size_t count, size_t size,
                               mien_error *error);

/* NULL is copied as "". */
MIEN_API char *mien_arena_string(mien_arena *arena, const char *text, mien_error *error);

/* Returns an array with room for `needed` elements and the contents of `array`, which has room for
 * `*capacity` and may be NULL. On failure `array` stays valid. New room is not zeroed. */
MIEN_API void *mien_arena_grow(mien_arena *arena, void *array, size_t *capacity, size_t needed,
                               size_t size, mien_error *error);

/* Gives a large allocation back early; `bytes` is the size that was asked for. */
MIEN_API void mien_arena_release(mien_arena *arena, void *memory, size_t bytes);

#endif
