/* Runs a fuzz target on files, without libFuzzer: fuzz-replay TARGET FOLDER...
 * An input whose name starts with "bad-" must be refused, and any other accepted with
 * some options. */
#include "fuzz.h"

#include <glob.h>
#include <stdio.h>

enum { VARIANTS = 64 };

static void replay(const fuzz_target *target, const char *path) {
    (void)fprintf(stderr, "%s\n", path);
    mien_arena arena = mien_arena_make(NULL);
    mien_file file;
    fuzz_assert(mien_read_file(&arena, path, &file, NULL), "the input can be read");
    bool bad = mien_starts_with(mien_path_name(path), "bad-");
    bool accepted = false;
    for (uint64_t variant = 0; variant < VARIANTS; variant++) {
        accepted |= fuzz_one(target, (mien_bytes){file.data, file.size}, variant);
    }
    fuzz_assert(accepted != bad, bad ? "it is refused" : "it is accepted");
    mien_arena_free(&arena);
}

int main(int argc, char **argv) {
    const fuzz_target *target = fuzz_find_target(argc > 1 ? argv[1] : NULL);
    size_t count = 0;
    for (int i = 2; i < argc; i++) {
        char pattern[4096];
        (void)snprintf(pattern, sizeof pattern, "%s/*", argv[i]);
        glob_t found;
        if (glob(pattern, 0, NULL, &found) == 0) {
            for (size_t f = 0; f < found.gl_pathc; f++, count++) {
                replay(target, found.gl_pathv[f]);
            }
        }
        globfree(&found);
    }
    fuzz_assert(count > 0, "there are inputs");
    return 0;
}
