/* A temporary folder for a test's files. */
#ifndef MIEN_TESTS_IO_FOLDER_H
#define MIEN_TESTS_IO_FOLDER_H

#include <stddef.h>

typedef struct test_path {
    char text[512];
} test_path;

test_path test_folder_create(void);

/* Removes it with all that it holds. */
void test_folder_destroy(const test_path *folder);

test_path test_folder_path(const test_path *folder, const char *name);
test_path test_folder_write(const test_path *folder, const char *name, const void *bytes,
                            size_t size);

#endif
