/* The materials of a pose that is written as OBJ. */
#include "cli/pose_mtl.h"

#include "common/report.h"
#include "mien/save.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char heading[] = "# Colours of a pose by mien\n";

obj_word make_obj_word(const char *name, const char *kind, size_t number) {
    obj_word word;
    if (*name) {
        (void)snprintf(word.text, sizeof word.text, "%.200s", name);
    } else {
        (void)snprintf(word.text, sizeof word.text, "%s%zu", kind, number);
    }
    mien_make_printable(word.text);
    for (char *at = word.text; (at = strpbrk(at, " #\\")) != NULL;) {
        *at = '_';
    }
    return word;
}

static int compare_words(const void *first, const void *second) {
    const obj_word *a = *(obj_word *const *)first;
    const obj_word *b = *(obj_word *const *)second;
    int order = strcmp(a->text, b->text);
    return order ? order : (a > b) - (a < b);
}

/* OBJ knows materials by name alone, so a repeated one gets its number. */
static bool number_repeats(obj_word *names, size_t count, mien_error *error) {
    obj_word **sorted = allocate_zeroed(count, sizeof(obj_word *), error);
    if (!sorted) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &names[i];
    }
    qsort(sorted, count, sizeof(obj_word *), compare_words);
    for (size_t i = count; i-- > 1;) {
        char *text = sorted[i]->text;
        size_t length = strlen(text);
        if (strcmp(text, sorted[i - 1]->text) == 0) {
            (void)snprintf(text + length, sizeof names->text - length, "~%td", sorted[i] - names);
        }
    }
    free(sorted);
    return true;
}

bool open_library(material_library *library, const mien_model *model, const char *obj_path,
                  mien_error *error) {
    const mien_model_desc *desc = mien_model_describe(model);
    size_t count = desc->material_count;
    size_t stem = strlen(obj_path) - strlen(".obj");
    *library = (material_library){.desc = desc};
    if (count == 0) {
        return true;
    }
    library->path = allocate_zeroed(stem + sizeof ".mtl", 1, error);
    library->names = allocate_zeroed(count + 1, sizeof *library->names, error);
    if (!library->path || !library->names) {
        return false;
    }
    memcpy(library->path, obj_path, stem);
    memcpy(library->path + stem, ".mtl", sizeof ".mtl");
    for (size_t i = 0; i <= count; i++) {
        library->names[i] =
            make_obj_word(i < count ? desc->materials[i].name : "default", "material", i);
    }
    return number_repeats(library->names, count + 1, error);
}

void close_library(material_library *library) {
    free(library->path);
    free(library->names);
}

const char *material_name(const material_library *library, uint32_t material) {
    return library->names[material == MIEN_NONE ? library->desc->material_count : material].text;
}

static bool write_materials(FILE *file, void *user, mien_error *error) {
    (void)error;
    const material_library *library = user;
    const mien_model_desc *desc = library->desc;
    static const float white[4] = {1, 1, 1, 1};
    (void)fputs(heading, file);
    for (size_t i = 0; i <= desc->material_count; i++) {
        const float *color = i < desc->material_count ? desc->materials[i].base_color : white;
        (void)fprintf(file, "newmtl %s\nKd %.9g %.9g %.9g\nd %.9g\n", library->names[i].text,
                      (double)color[0], (double)color[1], (double)color[2], (double)color[3]);
    }
    return true;
}

/* The user named only the OBJ, so no file that they made may go. */
static bool is_free_or_ours(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return true;
    }
    char line[sizeof heading] = "";
    FILE *file = S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (file) {
        (void)fread(line, 1, strlen(heading), file);
        (void)fclose(file);
    }
    return strcmp(line, heading) == 0;
}

bool save_library(material_library *library, const arguments *given, mien_error *error) {
    if (library->path && !is_free_or_ours(library->path)) {
        if (!argument_given(given, "quiet")) {
            report_warning("%s is left as it is, as mien did not write it; move it away to get the "
                           "model's colours",
                           library->path);
        }
        return true;
    }
    return !library->path || mien_save_with(library->path, write_materials, library, error);
}
