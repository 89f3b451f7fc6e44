/* Text files for the tests of the pipeline, in a folder that each test gets afresh. */
#ifndef MIEN_TESTS_PIPELINE_FILES_H
#define MIEN_TESTS_PIPELINE_FILES_H

#include "mien/obj.h"
#include "support/allocator.h"
#include "support/test.h"

/* The test runs inside the folder, so plain names will do. */
int enter_folder(void **state);
int leave_folder(void **state);
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

void write_text(const char *path, const char *text);
void assert_file_holds(const char *path, const char *text);

/* `paths` ends in NULL, and starts with the base. */
mien_source *load_set(const char *const *paths, mien_obj_set set, const mien_host *host,
                      mien_error *error);
#define PATHS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Fails unless the floats are within `tolerance` of those that follow. */
void assert_floats_near(const void *got, const float *want, size_t count, float tolerance);
#define assert_floats(got, tolerance, ...)                                                         \
    assert_floats_near(got, (const float[]){__VA_ARGS__},                                          \
                       sizeof((const float[]){__VA_ARGS__}) / sizeof(float), tolerance)

/* A source's delta for one vertex, which is 0 if it is not listed. */
const float *delta_of(mien_deltas deltas, size_t vertex, size_t width);

#endif
