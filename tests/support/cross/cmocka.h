/* The few cmocka calls that the core's tests use, for targets that have no cmocka package. The
 * first failure ends the program, as WebAssembly has no longjmp. */
#ifndef MIEN_TESTS_SUPPORT_CROSS_CMOCKA_H
#define MIEN_TESTS_SUPPORT_CROSS_CMOCKA_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    void *state;
};

#define cmocka_unit_test(test)                                                                     \
    { #test, test, NULL }
#define cmocka_unit_test_prestate(test, state)                                                     \
    { #test, test, state }

#define print_message printf
#define fail_msg(...)                                                                              \
    (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), printf("\nFAILED\n"), exit(1))

#define assert_true(condition) ((condition) ? (void)0 : fail_msg("%s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_int_equal(a, b) assert_true((unsigned long long)(a) == (unsigned long long)(b))
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)

static inline int run_each_test(const struct CMUnitTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *state = tests[i].state;
        printf("%s\n", tests[i].name);
        tests[i].run(&state);
    }
    return 0;
}

#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    run_each_test(tests, sizeof(tests) / sizeof((tests)[0]))

#endif
