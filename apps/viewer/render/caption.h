/* Writing on pictures. */
#ifndef MIEN_APPS_VIEWER_RENDER_CAPTION_H
#define MIEN_APPS_VIEWER_RENDER_CAPTION_H

#include "viewer/draw/fonts.h"
#include "viewer/render/picture.h"

#include <ft2build.h>

#include FT_FREETYPE_H

typedef struct typeface {
    FT_Library library;
    FT_Face faces[MOST_FONTS];
    size_t count;
} typeface;

/* Covers the model's names. With no font it warns, and captions come out blank. */
void typeface_open(typeface *type, const mien_model *model, bool quiet);
void typeface_close(typeface *type);

/* Darkens a strip, and centres the text in it, shrunk to fit. If it still does not, its end shows.
 */
void draw_caption(const typeface *type, const picture *strip, const char *text);

#endif
