/* A host that counts allocations, fails a chosen one, and keeps the warnings. */
#ifndef MIEN_TESTS_SUPPORT_ALLOCATOR_H
#define MIEN_TESTS_SUPPORT_ALLOCATOR_H

#include "mien/base.h"

typedef struct test_host {
    mien_host host;
    size_t allocations; /* asked for so far */
    size_t live;        /* not yet released */
    size_t fail_at;     /* which allocation fails, from 1; 0 for none */
    char warnings[8192];
} test_host;

void test_host_init(test_host *host);

/* Runs `work` with the first allocation failing, then the second, until it succeeds. Each failure
 * must be MIEN_ERROR_MEMORY, and no run may leak. */
void fail_each_allocation(bool (*work)(const mien_host *host, void *context, mien_error *error),
                          void *context);

#endif
