/* cmocka, and the assertions that it lacks. */
#ifndef MIEN_TESTS_SUPPORT_TEST_H
#define MIEN_TESTS_SUPPORT_TEST_H

#include "mien/mien.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#ifndef __wasm__
#include <setjmp.h>
#endif

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Declares a test that has no state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* The abort is never reached; it tells the static analyser that a failure does not return. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_ok(result, error) require(result, "%s", (error).message)

#define assert_near(got, want, tolerance)                                                          \
    require(fabs((double)(got) - (double)(want)) <= (double)(tolerance),                           \
            "%s is %.9g, not within %g of %.9g", #got, (double)(got), (double)(tolerance),         \
            (double)(want))

/* The call failed with this status and a message that holds these words. */
#define assert_refused(result, error, wanted, words)                                               \
    do {                                                                                           \
        require(!(result), "%s was accepted", #result);                                            \
        require((error).status == (wanted) && strstr((error).message, words),                      \
                "refused with status %d: %s", (int)(error).status, (error).message);               \
    } while (0)

#endif
