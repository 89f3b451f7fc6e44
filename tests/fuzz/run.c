/* One run of a target, and the promises that hold for every call. */
#include "fuzz.h"

#include "base/hash.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_assert(bool condition, const char *promise) {
    if (!condition) {
        (void)fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

static void check_message(void *user, const char *message) {
    (void)user;
    char printable[4096];
    int length = snprintf(printable, sizeof printable, "%s", message);
    fuzz_assert((size_t)length < sizeof printable, "a message is short");
    mien_make_printable(printable);
    fuzz_assert(*message && strcmp(printable, message) == 0, "a message is printable text");
}

bool fuzz_outcome(fuzz_run *run, bool succeeded) {
    if (!succeeded) {
        fuzz_assert(run->error.status != MIEN_OK, "a failure has a status");
        check_message(NULL, run->error.message);
        run->ran_out |= run->error.status == MIEN_ERROR_MEMORY;
    }
    run->error.status = MIEN_OK;
    return succeeded;
}

bool fuzz_expect(fuzz_run *run, bool succeeded, const char *what) {
    mien_status status = run->error.status;
    if (!succeeded && status != MIEN_ERROR_LIMIT && status != MIEN_ERROR_MEMORY) {
        (void)fprintf(stderr, "%s\n", run->error.message);
        fuzz_assert(false, what);
    }
    return fuzz_outcome(run, succeeded);
}

static bool run_once(const fuzz_target *target, mien_bytes input, uint64_t seed, size_t fail_at,
                     fuzz_run *run) {
    *run = (fuzz_run){.seed = seed};
    test_host_init(&run->host);
    run->host.fail_at = fail_at;
    run->host.host.warn = check_message;
    run->host.host.limits = (mien_limits){
        .vertices = 512, .targets = 80, .keys = 256, .nodes = 64, .nesting = 16, .memory = 1 << 20};
    bool accepted = target->load(run, input);
    fuzz_assert(run->host.live == 0, "nothing leaks");
    fuzz_assert(run->ran_out == (fail_at > 0 && fail_at <= run->host.allocations),
                "a failed allocation is reported as that");
    return accepted;
}

bool fuzz_one(const fuzz_target *target, mien_bytes input, uint64_t variant) {
    uint64_t seed = mien_hash(input.data, input.size) + variant;
    fuzz_run run;
    bool accepted = run_once(target, input, seed, 0, &run);
    if (random_below(&run.seed, 8) == 0) {
        run_once(target, input, seed, 1 + random_below(&run.seed, run.host.allocations), &run);
    }
    return accepted;
}
