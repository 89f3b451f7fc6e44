/* Usage: mien-example-bake BASE.obj TARGET... OUT.glb
 * Reads an OBJ set in centimetres, bakes half of "raise" into the base and keeps the rest live. */
#include <mien/edit.h>
#include <mien/obj.h>
#include <mien/save.h>

int main(int argc, char **argv) {
    if (argc < 4) {
        return 2;
    }
    mien_error error;
    mien_obj_set set = {.base = argv[1],
                        .targets = (const char *const *)argv + 2,
                        .target_count = (size_t)argc - 3};
    mien_source *source = mien_source_load_obj_set(&set, NULL, &error);
    bool saved = source && mien_source_scale(source, 0.01F, &error) &&
                 mien_source_bake(source, &(mien_bake){"raise", 0.5F}, 1, &error) &&
                 mien_source_save(source, argv[argc - 1], NULL, &error);
    mien_source_destroy(source);
    if (!saved) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    return saved ? 0 : 1;
}
