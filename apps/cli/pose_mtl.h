/* The MTL file beside a pose's OBJ, and the names that the two share. */
#ifndef MIEN_APPS_CLI_POSE_MTL_H
#define MIEN_APPS_CLI_POSE_MTL_H

#include "common/options.h"
#include "mien/model.h"

/* One word, which cannot start a comment or continue the line. */
typedef struct obj_word {
    char text[224];
} obj_word;

/* An empty name becomes the kind and the number. */
obj_word make_obj_word(const char *name, const char *kind, size_t number);

/* `path` and `names` are NULL for a model without materials. */
typedef struct material_library {
    const mien_model_desc *desc;
    char *path;
    obj_word *names; /* for each material, and last for none */
} material_library;

/* `obj_path` ends in .obj. Close the library even after a failure. */
bool open_library(material_library *library, const mien_model *model, const char *obj_path,
                  mien_error *error);
void close_library(material_library *library);

/* `material` may be MIEN_NONE. */
const char *material_name(const material_library *library, uint32_t material);

bool save_library(material_library *library, const arguments *given, mien_error *error);

#endif
