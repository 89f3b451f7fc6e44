/* The system's fonts, chosen to cover the characters that will be shown. */
#ifndef MIEN_APPS_VIEWER_DRAW_FONTS_H
#define MIEN_APPS_VIEWER_DRAW_FONTS_H

#include "mien/model.h"

#include <fontconfig/fontconfig.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_FONTS = 8 };

typedef struct font_file {
    const char *path;
    int index; /* within a collection */
} font_file;

/* It starts as all zero. Text is best effort: without a font or memory, `count` is 0. */
typedef struct font_choice {
    FcCharSet *wanted;
    FcConfig *config;
    FcFontSet *ranked;
    font_file files[MOST_FONTS]; /* the best first */
    size_t count;
} font_choice;

void fonts_want(font_choice *fonts, const char *text);
void fonts_want_names(font_choice *fonts, const mien_model *model);

/* Chooses for ASCII and all that was wanted, and warns if that is not enough. */
void fonts_choose(font_choice *fonts, bool quiet);
void fonts_close(font_choice *fonts);

/* Reads one character and steps past it. A broken one is '?'. */
uint32_t next_character(const char **text);

#ifdef __cplusplus
}
#endif
#endif
