#include "support/allocator.h"

#include "support/test.h"

#include <stdio.h>

static void *allocate(void *user, size_t size) {
    test_host *host = user;
    if (++host->allocations == host->fail_at) {
        return NULL;
    }
    host->live++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    ((test_host *)user)->live--;
    free(memory);
}

static void keep_warning(void *user, const char *message) {
    test_host *host = user;
    size_t length = strlen(host->warnings);
    (void)snprintf(host->warnings + length, sizeof host->warnings - length, "%s\n", message);
}

void test_host_init(test_host *host) {
    *host = (test_host){
        .host = {.allocator = {allocate, release, host}, .warn = keep_warning, .user = host}};
}

void fail_each_allocation(bool (*work)(const mien_host *host, void *context, mien_error *error),
                          void *context) {
    for (size_t fail_at = 1;; fail_at++) {
        test_host host;
        test_host_init(&host);
        host.fail_at = fail_at;
        mien_error error = {0};
        bool succeeded = work(&host.host, context, &error);
        require(host.live == 0, "failing allocation %zu leaks %zu", fail_at, host.live);
        if (host.allocations < fail_at) {
            assert_ok(succeeded, error);
            require(fail_at > 1, "%s", "nothing was allocated through the host");
            return;
        }
        assert_refused(succeeded, error, MIEN_ERROR_MEMORY, "memory");
    }
}
