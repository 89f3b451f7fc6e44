#include "files.h"

#include "io/folder.h"

#include <stdio.h>
#include <unistd.h>

static test_path folder;

int enter_folder(void **state) {
    (void)state;
    folder = test_folder_create();
    return chdir(folder.text);
}

int leave_folder(void **state) {
    (void)state;
    int status = chdir("..");
    test_folder_destroy(&folder);
    return status;
}

void write_text(const char *path, const char *text) {
    (void)remove(path); /* truncating a file makes some file systems flush it */
    test_folder_write(&(test_path){"."}, path, text, strlen(text));
}

void assert_file_holds(const char *path, const char *text) {
    char found[256] = "";
    FILE *file = fopen(path, "rb");
    require(file, "cannot read %s", path);
    found[fread(found, 1, sizeof found - 1, file)] = 0;
    assert_int_equal(fclose(file), 0);
    assert_string_equal(found, text);
}

mien_source *load_set(const char *const *paths, mien_obj_set set, const mien_host *host,
                      mien_error *error) {
    set.base = paths[0];
    set.targets = paths + 1;
    while (set.targets[set.target_count]) {
        set.target_count++;
    }
    return mien_source_load_obj_set(&set, &(mien_load_options){.host = host}, error);
}

void assert_floats_near(const void *got, const float *want, size_t count, float tolerance) {
    require(got, "there are no floats");
    for (size_t i = 0; i < count; i++) {
        float value = ((const float *)got)[i];
        require(fabsf(value - want[i]) <= tolerance, "float %zu is %.9g, not %.9g", i,
                (double)value, (double)want[i]);
    }
}

const float *delta_of(mien_deltas deltas, size_t vertex, size_t width) {
    static const float zero[4] = {0};
    const uint32_t *vertices = deltas.vertices;
    for (size_t i = 0; deltas.data && i < deltas.count; i++) {
        if ((vertices ? vertices[i] : i) == vertex) {
            return (const float *)deltas.data + i * width;
        }
    }
    return zero;
}
