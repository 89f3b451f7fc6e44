#include "base/host.h"

#include "base/checked.h"
#include "base/error.h"

#include <stdlib.h>

const char *mien_version(void) {
    return MIEN_VERSION;
}

static void *allocate_with_malloc(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void release_with_free(void *user, void *memory) {
    (void)user;
    free(memory);
}

static size_t limit_or(size_t limit, size_t otherwise) {
    return limit ? limit : otherwise;
}

mien_host mien_host_resolve(const mien_host *host) {
    mien_host resolved = host ? *host : (mien_host){.user = NULL};
    if (!resolved.allocator.allocate || !resolved.allocator.release) {
        resolved.allocator = (mien_allocator){allocate_with_malloc, release_with_free, NULL};
    }
    mien_limits *limits = &resolved.limits;
    limits->vertices = limit_or(limits->vertices, (size_t)1 << 24);
    limits->targets = limit_or(limits->targets, (size_t)1 << 16);
    limits->keys = limit_or(limits->keys, (size_t)1 << 24);
    limits->nodes = limit_or(limits->nodes, (size_t)1 << 18);
    limits->nesting = limit_or(limits->nesting, 1024);
    limits->memory = limit_or(limits->memory, (size_t)1 << (sizeof(size_t) > 4 ? 32 : 30));
    return resolved;
}

bool mien_check_limit(size_t count, size_t limit, const char *what, mien_error *error) {
    return count <= limit || MIEN_FAIL(error, MIEN_ERROR_LIMIT, "%zu %s are over the limit of %zu",
                                       count, what, limit);
}

bool mien_check_expansion(size_t size, size_t input_size, const mien_limits *limits,
                          const char *what, mien_error *error) {
    size_t limit = mien_size_add(limits->memory / 32, mien_size_mul(input_size, 64));
    return size < limit || MIEN_FAIL(error, MIEN_ERROR_LIMIT,
                                     "%s would expand %zu bytes past their memory limit of %zu",
                                     what, input_size, limit);
}
