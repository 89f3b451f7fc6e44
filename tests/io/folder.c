#include "folder.h"

#include "support/test.h"

#include <ftw.h>
#include <stdio.h>

test_path test_folder_create(void) {
    test_path folder = {"mien-test-XXXXXX"};
    assert_non_null(mkdtemp(folder.text));
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void test_folder_destroy(const test_path *folder) {
    assert_int_equal(nftw(folder->text, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

test_path test_folder_path(const test_path *folder, const char *name) {
    test_path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", folder->text, name);
    assert_in_range(length, 1, sizeof path.text - 1);
    return path;
}

test_path test_folder_write(const test_path *folder, const char *name, const void *bytes,
                            size_t size) {
    test_path path = test_folder_path(folder, name);
    FILE *file = fopen(path.text, "wb");
    require(file, "cannot write %s", path.text);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}
